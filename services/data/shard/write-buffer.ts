import type { LogRun } from '#proto/internal/storage.js';
import { DoubleList } from '#shared/engine/encoding/lists.js';
import type { PackedBatch } from '#shared/engine/indexing/analyzed-batch.js';
import { type AcceptedBatch, ROW } from '#shared/engine/indexing/build-segment.js';
import { DocumentReader } from '../log/documents.js';
import { DELETES, OperationReader, SUPERSEDES } from '../log/operations.js';
import type { Version, VersionedDocument } from '../workers/jobs/lookups.js';

/** A guess at what a run and an operation take on the heap, beside their buffers. */
const RUN_OVERHEAD_BYTES = 512;
const OPERATION_OVERHEAD_BYTES = 64;

interface BufferedRun {
  readonly run: LogRun;
  readonly firstSeqNo: number;
  readonly primaryTerm: number;
}

/** The last operation on an id. */
export interface Buffered extends Version {
  readonly isDeleted: boolean;
  readonly documents: Uint8Array;
  readonly offset: number;
}

/** The operations since a refresh: analysed for the next segment, and by id for writes and realtime gets. */
export class WriteBuffer {
  readonly batches: AcceptedBatch[] = [];
  /** The ids that have older documents to be deleted, each with its last sequence number. */
  readonly superseded = new Map<string, number>();
  sizeBytes = 0;

  private readonly byId = new Map<string, Buffered>();
  /** Not in `byId` yet. A stream of generated ids is never asked about, and so never pays for a map. */
  private unindexed: BufferedRun[] = [];

  /** Returns the number of operations. */
  add(buffered: BufferedRun, analyzed: PackedBatch, onDelete: (id: string, version: Version) => void): number {
    const { run, firstSeqNo, primaryTerm } = buffered;
    const documents = new DocumentReader(run.documents);
    const rows = new DoubleList();
    let seqNo = firstSeqNo;
    for (const operation = new OperationReader(run.operations); operation.next(); seqNo++) {
      const { slot, flags, version } = operation;
      if (flags & SUPERSEDES) this.superseded.set(documents.seek(slot).id, seqNo);
      if (flags & DELETES) onDelete(documents.seek(slot).id, { version, seqNo, primaryTerm });
      else addRow(rows, slot, seqNo, primaryTerm, version);
    }
    if (rows.length >= ROW.size) this.batches.push({ analyzed, rows: rows.view().slice() });
    this.unindexed.push(buffered);
    const count = seqNo - firstSeqNo;
    this.sizeBytes += analyzed.length + run.documents.length + RUN_OVERHEAD_BYTES + count * OPERATION_OVERHEAD_BYTES;
    return count;
  }

  find(id: string): Buffered | undefined {
    if (this.unindexed.length > 0) for (const run of this.unindexed.splice(0)) this.index(run);
    return this.byId.get(id);
  }

  private index({ run, firstSeqNo, primaryTerm }: BufferedRun): void {
    const { documents } = run;
    const reader = new DocumentReader(documents);
    let seqNo = firstSeqNo;
    for (const operation = new OperationReader(run.operations); operation.next(); seqNo++) {
      const { id, offset } = reader.seek(operation.slot);
      const isDeleted = (operation.flags & DELETES) !== 0;
      this.byId.set(id, { version: operation.version, seqNo, primaryTerm, isDeleted, documents, offset });
    }
  }
}

/** In the order of `ROW`. */
function addRow(rows: DoubleList, slot: number, seqNo: number, primaryTerm: number, version: number): void {
  rows.push(slot);
  rows.push(seqNo);
  rows.push(primaryTerm);
  rows.push(version);
}

/** With a source of its own. Undefined if the operation was a delete. */
export function documentOf({
  version,
  seqNo,
  primaryTerm,
  isDeleted,
  documents,
  offset,
}: Buffered): VersionedDocument | undefined {
  if (isDeleted) return undefined;
  const { id, routing, source } = new DocumentReader(documents, offset).seek(0);
  return { version, seqNo, primaryTerm, id, routing, fields: undefined, source: new Uint8Array(source) };
}
