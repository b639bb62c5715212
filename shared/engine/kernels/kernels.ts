import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** A byte address in the shared memory. */
export type Pointer = number;
/** Points at a bit for each document of a window. */
export type Bits = Pointer;
/** Points at an f64 for each document of a window. */
export type Scores = Pointer;
/** Non-zero if any bit is left. */
type AnyLeft = number;

/** Kernels work in whole vectors, so they may read and write this far past the end of their data. */
export const OVERRUN_BYTES = 64;

/** The WebAssembly SIMD functions of ./assembly. */
export interface Kernels {
  copy(to: Pointer, from: Pointer, length: number): void;
  clear(start: Pointer, length: number): void;

  clearBits(bits: Bits): void;
  /** Sets the first `count` bits and clears the rest. */
  fillBits(bits: Bits, count: number): void;
  and(bits: Bits, other: Bits): AnyLeft;
  andNot(bits: Bits, other: Bits): AnyLeft;
  or(bits: Bits, other: Bits): void;
  countBits(bits: Bits): number;
  /** Writes the number of each set bit as a u16, and returns how many. */
  listBits(bits: Bits, docs: Pointer): number;

  /** Expands bit-packed values to u32. */
  unpack(packed: Pointer, width: number, count: number, out: Pointer): void;
  /** Replaces each u32 by `start` plus the sum of `value + bias` up to and including it. */
  prefixSum(values: Pointer, count: number, start: number, bias: number): void;

  /** Narrows `hits` to the u32 documents from index `from` that lie in the window at `base`, and selects those. */
  selectSparse(docs: Pointer, from: number, base: number, hits: Bits, selection: Pointer): number;
  /** Narrows `hits` to `docs`, and selects those. */
  selectDense(docs: Bits, hits: Bits, selection: Pointer): number;
  /** Sets the bits of the u32 documents, up to the first that lies beyond the window at `base`. */
  markSparse(docs: Pointer, base: number, bits: Bits): void;
  /** Sets the bit of each u32 document in a bit set that spans the segment. */
  markDocs(docs: Pointer, count: number, bits: Pointer): void;
  /** BM25 in single precision, operation for operation as Lucene has it, to `lanes`. `frequencies` are packed, less one. */
  scoreSelection(
    selection: Pointer,
    count: number,
    frequencies: Pointer,
    width: number,
    norms: Pointer,
    inverseNorms: Pointer,
    weight: number,
    lanes: Pointer,
  ): void;
  /** Gives each selected document its f32 of `lanes`. */
  spreadScores(selection: Pointer, count: number, lanes: Pointer, scores: Scores): void;
  /** Likewise for those that score at least `least`, which become the hits. */
  spreadScoresFrom(
    selection: Pointer,
    count: number,
    lanes: Pointer,
    least: number,
    hits: Bits,
    scores: Scores,
  ): AnyLeft;
  /** Likewise for all, but it adds to the scores of the `known`. */
  addSelectionScores(selection: Pointer, count: number, lanes: Pointer, known: Bits, scores: Scores): void;

  /**
   * Makes a candidate of each position of the selected postings, less the term's `offset` in the phrase.
   * `starts` gives each posting's first index among the packed position gaps, and `positions` points at index `origin`.
   */
  listCandidates(
    selection: Pointer,
    count: number,
    starts: Pointer,
    positions: Pointer,
    width: number,
    origin: number,
    offset: number,
    candidates: Pointer,
  ): number;
  /** Keeps the candidates that have this term at `offset`. The selection must be just the candidates' documents. */
  keepCandidates(
    selection: Pointer,
    starts: Pointer,
    positions: Pointer,
    width: number,
    origin: number,
    offset: number,
    candidates: Pointer,
    count: number,
  ): number;
  /** Makes the candidates' documents the hits and the selection, with their frequencies packed at 32 bits. */
  selectCandidates(candidates: Pointer, count: number, hits: Bits, selection: Pointer, frequencies: Pointer): number;

  fillScores(hits: Bits, scores: Scores, score: number): void;
  /** Adds the other hits to `hits`, and their scores to `scores`. */
  addScores(hits: Bits, scores: Scores, otherHits: Bits, otherScores: Scores): void;
  keepAbove(hits: Bits, scores: Scores, floor: number): AnyLeft;

  /** Writes `min + step * integer` as f64 for each i32. */
  widenIntegers(integers: Pointer, count: number, min: number, step: number, values: Pointer): void;
  widenFloats(floats: Pointer, count: number, values: Pointer): void;
  /** Narrows `hits` to the documents whose f64 lies in `[min, max]`. */
  keepInRange(hits: Bits, values: Pointer, min: number, max: number): AnyLeft;

  // For aggregations. Row `i` has the f64 `values[at[i]]`, where `at` is of u16. Ids and buckets are an i32 for each row.
  fillIds(ids: Pointer, count: number, id: number): void;
  /** Each id is the distance of a whole value from `min`. */
  idsByDistance(values: Pointer, at: Pointer, count: number, min: number, ids: Pointer): void;
  /** Each id is `first + step * integers[at[i]]`. */
  idsOfIntegers(integers: Pointer, at: Pointer, count: number, first: number, step: number, ids: Pointer): void;
  /** Each id is `floor((value - offset) / interval) - first`. */
  idsByStep(
    values: Pointer,
    at: Pointer,
    count: number,
    interval: number,
    offset: number,
    first: number,
    ids: Pointer,
  ): void;
  /** Replaces each id by `table[id]`. */
  translateIds(ids: Pointer, count: number, table: Pointer): void;
  /** Gives `id` to the rows from `row` on while their values lie in `[start, end)`, and returns the row it stopped at. */
  idsOfRun(
    values: Pointer,
    at: Pointer,
    row: number,
    count: number,
    start: number,
    end: number,
    id: number,
    ids: Pointer,
  ): number;
  /** `recent[id]` is a parent and a bucket. Replaces ids by buckets while that is `parent`, and returns the row it stopped at. */
  recallBuckets(ids: Pointer, row: number, count: number, parent: number, recent: Pointer): number;
  /** Adds one to the u32 `counts[bucket]` for each row. `stripes` is scratch: 16 bytes a row, here and below. */
  countBuckets(buckets: Pointer, count: number, counts: Pointer, bucketLimit: number, stripes: Pointer): void;
  /** `totals[bucket]` is three f64: a sum, what rounding took from it, and a count. */
  addToTotals(
    values: Pointer,
    at: Pointer,
    buckets: Pointer,
    count: number,
    totals: Pointer,
    bucketLimit: number,
    stripes: Pointer,
  ): void;
  /** For values whose sums no double has to round. */
  addToExactTotals: Kernels['addToTotals'];
  addToOneTotal(values: Pointer, at: Pointer, count: number, total: Pointer): void;

  /** Of two vectors of `count` f32, which need not be aligned. */
  dotProduct(a: Pointer, b: Pointer, count: number): number;
  squaredDistance(a: Pointer, b: Pointer, count: number): number;

  /** One packed value, of up to 31 bits. */
  bitsAt(bytes: Pointer, firstBit: number, width: number): number;
  /** Among ascending packed values, the index of the first that is not below `wanted`. `guess` is at most `count`. */
  firstAtLeast(packed: Pointer, width: number, count: number, guess: number, wanted: number): number;

  /** The term's document frequency, or 0 if it is not among a block's `count`. Its pointer, an f64, replaces `term`. */
  findTerm(block: Pointer, count: number, term: Pointer, length: number): number;

  /** Turns UTF-16 into a byte for each unit, in place. All that is not ASCII becomes 0x80. */
  narrowText(text: Pointer, length: number): void;
  /**
   * Numbers the words of narrowed text, and returns where ASCII no longer decides. A word that the cache lacks gets the
   * next number. `state` is laid out by ./word-layout.ts.
   */
  readWords(state: Pointer, text: Pointer, end: Pointer, owner: number, firstNumber: number): Pointer;
  /**
   * Unescapes a JSON string from after its opening quote, and writes its length, a u32. Returns what follows it; or 0
   * at a control character, a rare escape or anything but ASCII.
   */
  readAsciiString(content: Pointer, out: Pointer, length: Pointer): Pointer;

  /** `word` is laid out by ../automaton/near-word.ts. */
  prepareWord(word: Pointer): void;
  /** Lists, as u32, which of `count` blocks may have a near term. `keyStarts` has two more u32, for the key after them. */
  selectNearBlocks(word: Pointer, keys: Pointer, keyStarts: Pointer, count: number, selected: Pointer): number;
  /** Returns a bit for each near term among a block's `count`, and writes its distance to the u8 at its place in `edits`. */
  findNearTerms(word: Pointer, block: Pointer, count: number, edits: Pointer): number;

  /** Fills `LZ4_TABLES_BYTES` of tables for `compress`. Neither a dictionary nor a text may be longer than 64 KiB. */
  indexDictionary(dictionary: Pointer, length: number, tables: Pointer): void;
  /** Writes an LZ4 block, and returns its length. */
  compress(
    text: Pointer,
    length: number,
    dictionary: Pointer,
    dictionaryLength: number,
    tables: Pointer,
    block: Pointer,
  ): number;
  /** Decodes an LZ4 block until at least `wanted` bytes are out. */
  decompress(block: Pointer, dictionaryEnd: Pointer, text: Pointer, wanted: number): void;
}

export const LZ4_TABLES_BYTES = 36 * 1024;

export function loadKernels(memory: WebAssembly.Memory): Kernels {
  const code = readFileSync(createRequire(import.meta.url).resolve('#built/kernels.wasm'));
  return new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } }).exports as unknown as Kernels;
}

const MEMORY_UNIT_BYTES = 65_536;

/** Only the parts that get used become resident. */
export function createMemory(bytes: number): WebAssembly.Memory {
  const units = Math.ceil((bytes + OVERRUN_BYTES) / MEMORY_UNIT_BYTES);
  return new WebAssembly.Memory({ initial: units, maximum: units, shared: true });
}
