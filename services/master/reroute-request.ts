import { type ClusterState, CopyState } from '#proto/internal/state.js';
import {
  RerouteAction,
  type RerouteExplanation,
  type RerouteRequest,
  type RerouteResponse,
  type ShardPlacement,
} from '#proto/v1/cluster.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { configuredCopies } from '#shared/cluster/shards.js';
import { runCommands } from './allocation/commands/run-commands.js';
import { commit, leadingState } from './commit.js';
import type { MasterContext } from './context.js';
import type { StoreFinder } from './watchers/store-finder.js';

export async function serveReroute(
  context: MasterContext,
  stores: StoreFinder,
  request: RerouteRequest,
): Promise<RerouteResponse> {
  if (request.commands.some(({ action }) => action === RerouteAction.ALLOCATE_STALE_PRIMARY)) await stores.settled();

  let explanations: RerouteExplanation[] = [];
  const change = (state: ClusterState): ClusterState => {
    checkBlocks(state, undefined, 'metadata_write');
    const rerouted = runCommands(state, request, context.facts());
    explanations = rerouted.explanations;
    return rerouted.state;
  };

  if (request.dryRun) {
    const placements = placementsIn(change(leadingState(context)));
    return { acknowledged: true, explanations, placements };
  }
  const { acknowledged } = await commit(context, 'cluster_reroute (api)', request.timeouts, change);
  return { acknowledged, explanations, placements: [] };
}

function placementsIn(state: ClusterState): ShardPlacement[] {
  return [...state.indices.values()].flatMap((index) =>
    index.shards.flatMap((group, shard) =>
      configuredCopies(group).map(({ primary, state: copyState, nodeId, relocatingNodeId, allocationId }) => ({
        index: index.name,
        shard,
        primary,
        state: CopyState[copyState],
        nodeId,
        relocatingNodeId,
        allocationId,
      })),
    ),
  );
}
