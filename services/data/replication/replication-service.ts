import type { Fence, ReplicationServiceDefinition } from '#proto/internal/replication.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import type { Service } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';
import { deferred } from '#shared/runtime/serial.js';
import type { LocalShard } from '../shard/local-shard.js';
import type { Shards } from '../shards.js';
import type { Pressure } from '../write/pressure.js';

/** Replaying a long translog can outlast a call, so a primary is told after this long to ask again. */
const ALIGN_WAIT_MS = 2000;

export function createReplicationService(
  clock: Clock,
  shards: Shards,
  pressure: Pressure,
): Service<typeof ReplicationServiceDefinition> {
  async function find(fence: Fence | undefined): Promise<LocalShard> {
    const shard = await shards.find(fence?.target);
    if (shard.assignment.allocationId === fence?.allocationId) return shard;
    throw shardNotAvailable(`the node has another copy than [${fence?.allocationId}]`);
  }

  return {
    async align(request) {
      const { replica } = await find(request.fence);
      const { promise: patience, resolve } = deferred();
      const timer = clock.after(ALIGN_WAIT_MS, resolve);
      const aligned = replica.align(request).then((progress) => ({ opening: false, progress }));
      return Promise.race([aligned, patience.then(() => ({ opening: true, progress: undefined }))]).finally(() =>
        timer.cancel(),
      );
    },

    async append(request) {
      const { replica } = await find(request.fence);
      const bytes = request.entries.reduce((sum, entry) => sum + entry.length, 0);
      return pressure.bear(bytes, () => replica.append(request));
    },

    async copySegment(request) {
      await (await find(request.fence)).replica.copySegment(request);
      return {};
    },

    async install(request) {
      await (await find(request.fence)).replica.install(request);
      return {};
    },

    async enlist(fence) {
      await (await find(fence)).replica.enlist(fence);
      return {};
    },

    async awaitSearchable({ fence, seqNo, force }) {
      const engine = (await find(fence)).copy.require();
      await (force ? engine.refresh() : engine.index.searchable.reach(seqNo));
      return {};
    },
  };
}
