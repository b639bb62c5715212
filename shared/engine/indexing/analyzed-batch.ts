// Documents are analysed a batch at a time as they arrive, and many batches become one segment at a refresh.
// In between, a batch is one flat buffer, so it moves from thread to thread at no cost. It is never stored.
import { asBuffer } from '../encoding/byte-reader.js';
import { readRecord, type StoredDocument } from '../segment/stored/record.js';
import type { TermsShape } from './document-sink.js';
import type { TermList } from './term-hash.js';

/**
 * A document's slot is its place in the batch, even if it was refused. A unit is what a segment will number: a
 * document, or one that is nested in it.
 */
export interface AnalyzedBatch extends Records {
  /** The first unit of each slot, and then the end. */
  readonly unitStarts: Int32Array;
  readonly terms: readonly AnalyzedTerms[];
  readonly numbers: readonly AnalyzedNumbers[];
  readonly rows: readonly AnalyzedRows[];
}

interface Records {
  readonly records: Uint8Array;
  /** By slot, and then the end. */
  readonly recordStarts: Int32Array;
}

/** A term may be listed more than once. */
export interface AnalyzedTerms extends TermList {
  readonly field: string;
  readonly shape: TermsShape;
  /** The units that have the field. Unit `units[i]` has `tokens[tokenStarts[i]..tokenStarts[i + 1])`. */
  readonly units: Int32Array;
  readonly tokenStarts: Int32Array;
  /** For each of `units`: how many positions are taken. */
  readonly lengths: Int32Array;
  /** Term numbers. */
  readonly tokens: Int32Array;
  /** For each of `tokens`, if the shape has positions. Empty if each is just the token's place in its unit. */
  readonly positions: Int32Array;
}

/** One entry in each array for each value, by unit and then ascending. */
export interface AnalyzedNumbers {
  readonly field: string;
  readonly isIndexed: boolean;
  readonly units: Int32Array;
  readonly values: Float64Array;
  readonly residuals: Int32Array;
}

/** Unit `units[i]` has `bytes[starts[i]..starts[i + 1])`. */
export interface AnalyzedRows {
  readonly field: string;
  readonly units: Int32Array;
  readonly starts: Int32Array;
  readonly bytes: Uint8Array;
}

export type PackedBatch = Uint8Array<ArrayBuffer>;

interface Header {
  readonly terms: Pick<AnalyzedTerms, 'field' | 'shape'>[];
  readonly numbers: Pick<AnalyzedNumbers, 'field' | 'isIndexed'>[];
  readonly rows: string[];
}

/** Each array follows its length in bytes, and starts at a multiple of this. */
const ALIGNMENT = 8;

const padded = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

export function packBatch({ records, recordStarts, unitStarts, terms, numbers, rows }: AnalyzedBatch): PackedBatch {
  const header: Header = {
    terms: terms.map(({ field, shape }) => ({ field, shape })),
    numbers: numbers.map(({ field, isIndexed }) => ({ field, isIndexed })),
    rows: rows.map(({ field }) => field),
  };
  const arrays: ArrayBufferView[] = [records, recordStarts, unitStarts, Buffer.from(JSON.stringify(header))];
  for (const { bytes, starts, units, tokenStarts, lengths, tokens, positions } of terms) {
    arrays.push(bytes, starts, units, tokenStarts, lengths, tokens, positions);
  }
  for (const { units, values, residuals } of numbers) arrays.push(units, values, residuals);
  for (const { units, starts, bytes } of rows) arrays.push(units, starts, bytes);

  const packed = Buffer.allocUnsafeSlow(arrays.reduce((sum, array) => sum + ALIGNMENT + padded(array.byteLength), 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    packed.writeUInt32LE(byteLength, at);
    packed.set(new Uint8Array(buffer, byteOffset, byteLength), at + ALIGNMENT);
    at += ALIGNMENT + padded(byteLength);
  }
  return packed;
}

/** Its arrays are views of `packed`. */
export function unpackBatch(packed: PackedBatch): AnalyzedBatch {
  const read = new ArrayReader(packed);
  const records = read.records();
  const unitStarts = read.integers();
  const header = JSON.parse(asBuffer(read.bytes()).toString()) as Header;
  const terms = header.terms.map(({ field, shape }) => ({
    field,
    shape,
    bytes: read.bytes(),
    starts: read.integers(),
    units: read.integers(),
    tokenStarts: read.integers(),
    lengths: read.integers(),
    tokens: read.integers(),
    positions: read.integers(),
  }));
  const numbers = header.numbers.map(({ field, isIndexed }) => ({
    field,
    isIndexed,
    units: read.integers(),
    values: read.doubles(),
    residuals: read.integers(),
  }));
  const rows = header.rows.map((field) => ({
    field,
    units: read.integers(),
    starts: read.integers(),
    bytes: read.bytes(),
  }));
  return { ...records, unitStarts, terms, numbers, rows };
}

/** What a segment will hold for the document in `slot`. Its source is a view of `packed`. */
export function documentIn(packed: PackedBatch, slot: number): StoredDocument {
  const { records, recordStarts } = new ArrayReader(packed).records();
  return readRecord(asBuffer(records), recordStarts[slot], recordStarts[slot + 1]);
}

class ArrayReader {
  private readonly packed: Buffer;
  private at = 0;

  constructor(packed: PackedBatch) {
    this.packed = asBuffer(packed);
  }

  records(): Records {
    return { records: this.bytes(), recordStarts: this.integers() };
  }

  bytes(): Uint8Array {
    const length = this.packed.readUInt32LE(this.at);
    const start = this.at + ALIGNMENT;
    this.at = start + padded(length);
    return this.packed.subarray(start, start + length);
  }

  integers(): Int32Array {
    const { buffer, byteOffset, length } = this.bytes();
    return new Int32Array(buffer, byteOffset, length / 4);
  }

  doubles(): Float64Array {
    const { buffer, byteOffset, length } = this.bytes();
    return new Float64Array(buffer, byteOffset, length / 8);
  }
}
