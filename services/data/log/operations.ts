/**
 * What the primary decided to do with the documents of a run. A document that it refused has no operation.
 *
 *   operation = slot: varint | flags: u8 | version: varint
 */
import { asBuffer, ByteReader } from '#shared/engine/encoding/byte-reader.js';
import type { ByteWriter } from '#shared/engine/encoding/byte-writer.js';

export const DELETES = 1;
/** The shard has a live document of that id. So no copy has to look for one where this is not set. */
export const SUPERSEDES = 2;

export function writeOperation(out: ByteWriter, slot: number, flags: number, version: number): void {
  out.varint(slot);
  out.u8(flags);
  out.varint(version);
}

/** It starts before the first operation. */
export class OperationReader {
  slot = 0;
  flags = 0;
  version = 0;
  private readonly reader: ByteReader;

  constructor(operations: Uint8Array) {
    this.reader = new ByteReader(asBuffer(operations));
  }

  next(): boolean {
    const { reader } = this;
    if (reader.position === reader.bytes.length) return false;
    this.slot = reader.varint();
    this.flags = reader.u8();
    this.version = reader.varint();
    return true;
  }
}
