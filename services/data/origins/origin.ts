import type { IndexState } from '#proto/internal/state.js';
import type { Commit } from '#proto/internal/storage.js';
import type { RecoveryStats } from '#proto/v1/shards.js';
import type { ShardContext } from '../shard/shard-context.js';

/** Puts the segments that a new primary starts with into the store. If it throws, the leader tries again. */
export type ShardOrigin = (start: ShardStart) => Promise<FirstContent>;

export interface ShardStart {
  readonly shard: ShardContext;
  readonly index: IndexState;
  /** For the origin to show its progress in. */
  readonly recovery: RecoveryStats;
  /** A file in the store, which is dropped unless the first commit names it. */
  newFile(): number;
  /** Keeps other shards' files on the same terms. */
  shareFiles(ids: readonly number[]): void;
  /** Whether the assignment has ended. */
  isAbandoned(): boolean;
}

/** Segment generations ascend, and `terms` covers every operation up to `seqNo`. */
export type FirstContent = Pick<Commit, 'seqNo' | 'segments' | 'terms'>;
