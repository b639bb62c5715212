import { CrossClusterServiceDefinition } from '#proto/internal/remote.js';
import { IndexSelector } from '#proto/v1/common.js';
import type { GetIndicesRequest, GetIndicesResponse, IndexServiceDefinition } from '#proto/v1/indices.js';
import { type RemoteInfoResponse, RemoteServiceDefinition } from '#proto/v1/remotes.js';
import { qualifiedName } from '#shared/cluster/names/remote-names.js';
import type { Call, Service } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { outlastingDeletions } from '../names/lost-indices.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { askClusters, type Federation } from './ask-clusters.js';
import { type CrossClusterService, RemoteConnections } from './connections.js';
import { searchPart } from './search-part.js';
import { selectClusters } from './select-clusters.js';

/** Serves other clusters, and this one's questions about them. */
export function joinFederation(
  context: CoordinatorContext,
  reader: ShardReader,
  indices: Service<typeof IndexServiceDefinition>,
): Federation {
  const local: CrossClusterService = {
    ping: () => Promise.resolve({}),
    search: (request, call) =>
      outlastingDeletions(
        context.view,
        () => searchPart(context, reader, request, call),
        ({ shards }) => shards?.failed === 0,
      ),
    getIndices: (request, call) => indices.get(request, call),
  };
  const federation = { context, local, connections: new RemoteConnections(context) };
  context.transport.serve(CrossClusterServiceDefinition, local);
  context.transport.serve(RemoteServiceDefinition, {
    info: () => describeRemotes(federation),
    getIndices: (request, call) => getIndices(federation, request, call),
  });
  return federation;
}

async function describeRemotes({ context, connections }: Federation): Promise<RemoteInfoResponse> {
  await awaitFirstState(context.view);
  const described = [...connections.clusters.values()].map(async (cluster) => {
    const failures = await Promise.all(cluster.seeds.map((seed) => connections.ping(cluster, seed)));
    const connectedSeeds = failures.filter((failure) => failure === undefined).length;
    return { ...cluster, seeds: [...cluster.seeds], connectedSeeds };
  });
  return { clusters: await Promise.all(described) };
}

async function getIndices(
  federation: Federation,
  request: GetIndicesRequest,
  call: Call = {},
): Promise<GetIndicesResponse> {
  await awaitFirstState(federation.context.view);
  const selector = IndexSelector.create(request.indices);
  if (selector.expressions.length === 0) return federation.local.getIndices(request, call);
  const targets = selectClusters(federation.connections.clusters, selector);
  const { answers } = await askClusters(federation, targets, call, async (cluster, { remote, indices }, ofCluster) => {
    const found = await cluster.getIndices({ ...request, indices }, ofCluster);
    return found.indices.map((index) => ({ ...index, name: qualifiedName(remote?.alias, index.name) }));
  });
  return { indices: answers.flat() };
}
