/**
 * The documents of a request in one buffer, which goes as it is to a worker, into the translog and to the replicas.
 *
 *   document = id length: u16 | routing length: u32 | source length: u32 | id | routing | source
 *
 * A document's slot is its place in the buffer. One with no source stands for a delete.
 */
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { ByteWriter } from '#shared/engine/encoding/byte-writer.js';
import type { PlacedDocument } from '#shared/engine/indexing/batch-analyzer.js';

const HEADER_BYTES = 10;
const NO_BYTES = Buffer.alloc(0);

export interface RawDocument {
  readonly id?: string;
  readonly routing?: string;
  readonly source: Uint8Array;
}

/** It has an ArrayBuffer of its own, so that sending it to a thread copies nothing else. */
export function packDocuments(documents: readonly RawDocument[]): Buffer {
  let capacity = 0;
  for (const { id = '', routing = '', source } of documents)
    capacity += HEADER_BYTES + id.length + routing.length + source.length;
  // Text is written into room for three bytes a character.
  const out = new ByteWriter(capacity + 256);
  for (const { id = '', routing = '', source } of documents) {
    const start = out.length;
    out.reserve(HEADER_BYTES);
    out.length += HEADER_BYTES;
    out.text(id);
    const idEnd = out.length;
    out.text(routing);
    out.bytes.writeUInt16LE(idEnd - start - HEADER_BYTES, start);
    out.bytes.writeUInt32LE(out.length - idEnd, start + 2);
    out.bytes.writeUInt32LE(source.length, start + 6);
    out.range(source, 0, source.length);
  }
  return out.view();
}

/** It starts before the first document, or before the one at `offset`. */
export class DocumentReader implements PlacedDocument {
  readonly bytes: Buffer;
  slot = -1;
  // Of the current document.
  offset = 0;
  idEnd = 0;
  sourceStart = 0;

  constructor(
    documents: Uint8Array,
    public end = 0,
  ) {
    this.bytes = asBuffer(documents);
  }

  next(): boolean {
    const { bytes, end: offset } = this;
    if (offset === bytes.length) return false;
    this.slot++;
    this.offset = offset;
    this.idEnd = offset + HEADER_BYTES + bytes.readUInt16LE(offset);
    this.sourceStart = this.idEnd + bytes.readUInt32LE(offset + 2);
    this.end = this.sourceStart + bytes.readUInt32LE(offset + 6);
    return true;
  }

  /** Moves forward. */
  seek(slot: number): this {
    while (this.slot < slot) if (!this.next()) throw new Error(`there is no document [${slot}]`);
    return this;
  }

  get idStart(): number {
    return this.offset + HEADER_BYTES;
  }

  get id(): string {
    return this.bytes.toString('utf8', this.idStart, this.idEnd);
  }

  get routing(): string | undefined {
    return this.sourceStart === this.idEnd ? undefined : this.bytes.toString('utf8', this.idEnd, this.sourceStart);
  }

  /** A view. */
  get source(): Buffer {
    return this.end === this.sourceStart ? NO_BYTES : this.bytes.subarray(this.sourceStart, this.end);
  }
}
