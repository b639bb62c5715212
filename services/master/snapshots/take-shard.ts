import { ShardSnapshot } from '#proto/internal/snapshot_jobs.js';
import { ShardSnapshotServiceDefinition } from '#proto/internal/snapshots.js';
import type { ShardId } from '#proto/internal/state.js';
import { ShardSnapshotStage } from '#proto/v1/snapshots.js';
import { groupOf, isActive, primaryOf } from '#shared/cluster/shards.js';
import { indexNotFound, shardNotAvailable } from '#shared/errors/common.js';
import { asPleiadError, hasType, toFailure } from '#shared/errors/error.js';
import { isTransportFailure } from '#shared/rpc/transport.js';
import type { JobRun } from './context.js';
import { isMissing } from './primaries.js';

const ATTEMPTS_MAX = 60;
const RETRY_MS = 500;

/** Has the shard's primary write it, and follows the primary if that fails over or moves. Throws only if the run ends. */
export async function takeShard(run: JobRun, shard: ShardId): Promise<ShardSnapshot> {
  let last: { nodeId: string; error: unknown } | undefined;
  for (let attempts = 0; attempts < ATTEMPTS_MAX;) {
    const { state, job } = run.current();
    const group = groupOf(state, shard);
    if (group === undefined) return failed(shard, '', indexNotFound(shard.index, 'the index was deleted'));
    if (isMissing(group)) {
      const why = last === undefined ? '' : ` after: ${asPleiadError(last.error).message}`;
      return failed(shard, last?.nodeId ?? '', shardNotAvailable(`primary shard is not allocated${why}`));
    }
    const node = isActive(primaryOf(group)) ? state.nodes.get(primaryOf(group).nodeId) : undefined;
    if (node !== undefined) {
      try {
        const data = run.transport.connect(ShardSnapshotServiceDefinition, node.transportAddress);
        const request = { target: { shard, stateVersion: state.version }, jobId: job.id };
        return await data.snapshotShard(request, { cancellation: run.cancellation });
      } catch (error) {
        last = { nodeId: node.id, error };
        attempts++;
        if (!mayPass(error)) break;
      }
    }
    await run.view.until(() => run.leadership.state !== state, RETRY_MS);
  }
  return failed(shard, last?.nodeId ?? '', last?.error);
}

/** A node that stops cancels its work. */
function mayPass(error: unknown): boolean {
  return isTransportFailure(error) || hasType(error, 'shard_not_available_exception', 'task_cancelled_exception');
}

export function failed({ index, shard }: Omit<ShardId, 'indexUuid'>, nodeId: string, error: unknown): ShardSnapshot {
  return ShardSnapshot.create({
    status: { index, shard, nodeId, stage: ShardSnapshotStage.FAILURE, failure: toFailure(error) },
  });
}
