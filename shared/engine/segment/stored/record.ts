/**
 * What is kept of a document to be returned.
 *
 *   record = id length: u16 | id | routing length: u32 | routing | fields length: u32 | fields: JSON | source
 *
 * The top bit of the id length says that routing and fields are there at all.
 */
import type { ByteWriter } from '../../encoding/byte-writer.js';

const HAS_EXTRAS = 0x8000;

/** Of a nested document, whose source is part of its root's. */
export const EMPTY_RECORD = new Uint8Array(2);

export interface StoredDocument {
  readonly id: string;
  readonly routing: string | undefined;
  /** A JSON object: the values of each field mapped with `store`. */
  readonly fields: string | undefined;
  /** Empty if the mapping keeps none. */
  readonly source: Buffer;
}

export function writeRecord(out: ByteWriter, { id, routing, fields, source }: StoredDocument): void {
  const hasExtras = routing !== undefined || fields !== undefined;
  const start = out.length;
  out.u16(0);
  out.text(id);
  out.bytes.writeUInt16LE((out.length - start - 2) | (hasExtras ? HAS_EXTRAS : 0), start);
  if (hasExtras) {
    writeOptional(out, routing);
    writeOptional(out, fields);
  }
  out.range(source, 0, source.length);
}

/** For a document with no extras, whose source follows its id in `bytes`. */
export function copyRecord(out: ByteWriter, bytes: Uint8Array, start: number, idEnd: number, end: number): void {
  out.u16(idEnd - start);
  out.range(bytes, start, end);
}

function writeOptional(out: ByteWriter, text = ''): void {
  out.u32(Buffer.byteLength(text));
  out.text(text);
}

/** The source is a view of `bytes`. */
export function readRecord(bytes: Buffer, start: number, end: number): StoredDocument {
  const header = bytes.readUInt16LE(start);
  let at = start + 2 + (header & ~HAS_EXTRAS);
  const id = bytes.toString('utf8', start + 2, at);
  const readOptional = (): string | undefined => {
    const length = bytes.readUInt32LE(at);
    at += 4 + length;
    return length === 0 ? undefined : bytes.toString('utf8', at - length, at);
  };
  const routing = header & HAS_EXTRAS ? readOptional() : undefined;
  const fields = header & HAS_EXTRAS ? readOptional() : undefined;
  return { id, routing, fields, source: bytes.subarray(at, end) };
}
