import { ShardStats } from '#proto/v1/shards.js';
import { SEGMENT_FORMAT_VERSION } from '#shared/engine/segment/directory.js';
import type { Engine } from '../shard/engine.js';
import type { LocalShard } from '../shard/local-shard.js';
import { liveDocs } from '../shard/snapshot.js';

export function shardStats({ id, context, assignment, copy }: LocalShard): ShardStats {
  return {
    ...ShardStats.create({ maxSeqNo: -1, localCheckpoint: -1, globalCheckpoint: -1 }),
    ...id,
    nodeId: context.view.localNode.id,
    primary: assignment.primary,
    recovery: { ...copy.recovery },
    ...context.activity.read(),
    searchGroups: context.activity.readSearchGroups(),
    ...(copy.engine && engineStats(copy.engine)),
  };
}

/** Segments and translog. */
export function bytesOnDisk({ segments, log }: Engine): number {
  return segments.current.parts.reduce((sum, { file }) => sum + file.sizeBytes, log.bytesFrom(0));
}

function engineStats({ log, index, segments, flusher, globalCheckpoint }: Engine): Partial<ShardStats> {
  const { id, generation, docs, seqNo, historyId, files } = flusher.committed;
  return {
    maxSeqNo: log.maxSeqNo,
    localCheckpoint: index.applied.value,
    globalCheckpoint: globalCheckpoint.value,
    segments: segments.current.parts.map((part) => ({
      generation: part.generation,
      liveDocs: liveDocs(part),
      deletedDocs: part.docCount - liveDocs(part),
      sizeBytes: part.file.sizeBytes,
      committed: files.has(part.file.id),
      formatVersion: SEGMENT_FORMAT_VERSION,
    })),
    translog: {
      operations: log.maxSeqNo + 1 - log.firstSeqNo,
      sizeBytes: log.bytesFrom(0),
      uncommittedOperations: log.maxSeqNo - seqNo,
      uncommittedSizeBytes: log.bytesFrom(seqNo + 1),
    },
    commit: { id, generation, docs, maxSeqNo: seqNo, historyId },
    bufferBytes: index.bufferBytes,
    refreshListeners: index.searchable.waiting,
  };
}
