import type { ShardStateServiceDefinition, StateVersion } from '#proto/internal/shard_state.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { Service } from '#shared/rpc/service.js';
import { shardFailed, shardName, shardStarted } from './allocation/shard-reports.js';
import type { MasterContext } from './context.js';
import { extendMapping } from './metadata/mappings.js';

export function createShardStateService(context: MasterContext): Service<typeof ShardStateServiceDefinition> {
  const { clock, log } = context.runtime;

  async function commit(source: string, change: (state: ClusterState) => ClusterState): Promise<StateVersion> {
    const { version } = await context.leadership.submit(source, change);
    return { version };
  }

  return {
    shardStarted: (request) =>
      commit(`shard-started ${shardName(request.shard)}`, (state) => shardStarted(state, request, clock.now())),

    async shardFailed(request) {
      const { shard, allocationId, cause } = request;
      const committed = await commit(`shard-failed ${shardName(shard)}`, (state) =>
        shardFailed(state, request, clock.now()),
      );
      log.warn({ allocationId, reason: cause?.reason }, `a copy of shard ${shardName(shard)} is out of service`);
      return committed;
    },

    extendMapping: (request) => commit(`put-mapping [${request.index}]`, (state) => extendMapping(state, request)),
  };
}
