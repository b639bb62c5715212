import type { RemoteInfo } from '#proto/v1/remotes.js';
import { formatDuration } from '../../reports/quantities.js';
import type { Route } from '../../route.js';

export const remoteInfo: Route = {
  endpoints: ['GET /_remote/info'],
  prepare: () => async (backend, call) => {
    const { clusters } = await backend.remotes.info({}, call);
    return { json: Object.fromEntries(clusters.map((cluster) => [cluster.alias, renderRemote(cluster)])) };
  },
};

function renderRemote({ seeds, connectedSeeds, pingTimeoutMs, skipUnavailable }: RemoteInfo): object {
  return {
    connected: connectedSeeds > 0,
    mode: 'sniff',
    seeds,
    num_nodes_connected: connectedSeeds,
    max_connections_per_cluster: seeds.length,
    initial_connect_timeout: formatDuration(pingTimeoutMs),
    skip_unavailable: skipUnavailable,
  };
}
