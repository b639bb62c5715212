import type { ClusterState } from '#proto/internal/state.js';
import type { ChangeTimeouts, Freshness } from '#proto/v1/indices.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../backend.js';
import type { Params } from '../route.js';

/** OpenSearch's clients say `cluster_manager` for `master`. */
export function readMasterTimeoutMs(params: Params): number | undefined {
  const [master, manager] = [params.durationMs('master_timeout'), params.durationMs('cluster_manager_timeout')];
  return master ?? manager;
}

export function readChangeTimeouts(params: Params): ChangeTimeouts {
  return { masterTimeoutMs: readMasterTimeoutMs(params), ackTimeoutMs: params.durationMs('timeout') };
}

export function readFreshness(params: Params): Freshness {
  return { local: params.boolean('local') ?? false, masterTimeoutMs: readMasterTimeoutMs(params) };
}

/** This node's cluster state, once it is as fresh as the request asks. */
export async function freshState(backend: Backend, freshness: Freshness, call: Call): Promise<ClusterState> {
  call.access?.require('monitor');
  if (!freshness.local) {
    const { version } = await backend.cluster.currentVersion({ masterTimeoutMs: freshness.masterTimeoutMs }, call);
    await backend.view.catchUp(version);
  }
  return backend.view.state;
}
