import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { indexNotFound } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';

/** The shard that a user's request names. */
export function findShard(state: ClusterState, name: string, shard: number): { index: IndexState; shard: number } {
  const index = state.indices.get(name);
  if (index === undefined) throw indexNotFound(name);
  if (shard >= 0 && shard < index.shards.length) return { index, shard };
  const details = { index_uuid: index.uuid, shard: String(shard), index: name };
  throw new PleiadError(404, 'shard_not_found_exception', `no such shard [${name}][${shard}]`, { details });
}
