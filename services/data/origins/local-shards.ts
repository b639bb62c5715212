import { resizeSourceOf, sourceShardsOf } from '#shared/cluster/resize.js';
import { indexNotFound } from '#shared/errors/common.js';
import { liveDocs, type SegmentPart, Snapshot, toCommitted } from '../shard/snapshot.js';
import type { FirstContent, ShardStart } from './origin.js';

/**
 * Shrinks, splits or clones. Segment files are counted by reference within a node, so the new shard shares those of
 * its sources and copies nothing. A split marks the other shards' documents as deleted, and leaves them to merges.
 */
export async function fromLocalShards(start: ShardStart): Promise<FirstContent> {
  const { shard, index, recovery } = start;
  const source = resizeSourceOf(shard.view.state, index);
  if (source === undefined) throw indexNotFound(index.origin?.resize?.index ?? '');

  let parts: SegmentPart[] = [];
  let seqNo = -1;
  for (const id of sourceShardsOf(source, index, shard.id.shard)) {
    const engine = shard.engineOf(id);
    await engine.refresh();
    const snapshot = engine.segments.acquire();
    start.shareFiles(snapshot.fileIds);
    parts.push(...snapshot.parts);
    seqNo = Math.max(seqNo, snapshot.position.seqNo);
    snapshot.release();
  }
  if (index.shards.length > source.shards.length) parts = await withoutForeign(parts, start);

  const segments = parts
    .filter((part) => liveDocs(part) > 0)
    .map((part, generation) => toCommitted({ ...part, generation }));
  recovery.filesTotal = recovery.filesReused = segments.length;
  recovery.bytesTotal = recovery.bytesReused = segments.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  // No operation before this one can be replayed, so all count as one term's.
  const terms = seqNo < 0 ? [] : [{ term: index.shards[shard.id.shard].primaryTerm - 1, seqNo: 0 }];
  return { seqNo, segments, terms };
}

async function withoutForeign(parts: SegmentPart[], { shard, index }: ShardStart): Promise<SegmentPart[]> {
  const segments = new Snapshot(shard, parts, { seqNo: -1, schema: undefined });
  try {
    const deletions = await shard.workers.run('deleteForeign', { index, shard: shard.id.shard }, { segments });
    return parts.map((part, i) => ({ ...part, deletions: deletions[i] }));
  } finally {
    segments.release();
  }
}
