import type { Schema } from '#proto/internal/storage.js';
import type { LocalShard } from '../shard/local-shard.js';
import type { SegmentSet } from '../shard/segment-set.js';
import type { Snapshot } from '../shard/snapshot.js';

/** A shard copy as it was at one moment. Whoever uses the snapshot past an `await` acquires it first. */
export interface ShardView {
  readonly shard: LocalShard;
  readonly segments: SegmentSet;
  readonly snapshot: Snapshot;
  readonly schema: Schema;
}

export function currentView(shard: LocalShard): ShardView {
  const { segments } = shard.activeEngine();
  const snapshot = segments.acquire();
  // The set is a user of it too, until its next change.
  snapshot.release();
  return { shard, segments, snapshot, schema: shard.context.schema() };
}
