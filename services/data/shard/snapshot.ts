import type { CommittedSegment, Schema } from '#proto/internal/storage.js';
import { type Deletions, restoreDeletions } from '#shared/engine/segment/deletions.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import type { DataContext } from '../context.js';
import type { SegmentFile } from '../store/segment-store.js';
import type { SegmentList } from '../workers/workers.js';

export interface SegmentPart {
  readonly file: SegmentFile;
  /** Unique within the shard copy. */
  readonly generation: number;
  readonly docCount: number;
  readonly deletions: Deletions | undefined;
}

/** How much of the log some segments stand for. */
export interface LogPosition {
  readonly seqNo: number;
  /** The one in force there. */
  readonly schema: Schema | undefined;
}

let nextId = 1;

/** A shard's segments at one moment. It holds their files until its last user releases it; its maker is the first. */
export class Snapshot implements SegmentList {
  readonly id = nextId++;
  private users = 1;

  constructor(
    private readonly context: Pick<DataContext, 'holds' | 'workers'>,
    readonly parts: readonly SegmentPart[],
    readonly position: LogPosition,
  ) {
    context.holds.hold(this.fileIds);
  }

  get fileIds(): number[] {
    return this.parts.map(({ file }) => file.id);
  }

  acquire(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (--this.users > 0) return;
    this.context.workers.forget(this);
    this.context.holds.release(this.fileIds);
  }
}

export function liveDocs({ docCount, deletions }: SegmentPart): number {
  return docCount - (deletions?.count ?? 0);
}

export function toCommitted({ file, generation, docCount, deletions }: SegmentPart): CommittedSegment {
  const deleted = asBuffer(deletions?.bits ?? new Uint8Array(0));
  return {
    file: file.id,
    sizeBytes: file.sizeBytes,
    generation,
    docCount,
    deletedCount: deletions?.count ?? 0,
    deleted,
  };
}

export function fromCommitted({
  file,
  sizeBytes,
  generation,
  docCount,
  deletedCount,
  deleted,
}: CommittedSegment): SegmentPart {
  const deletions = deletedCount === 0 ? undefined : restoreDeletions(deleted, deletedCount, docCount);
  return { file: { id: file, sizeBytes }, generation, docCount, deletions };
}
