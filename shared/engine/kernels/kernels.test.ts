// Each kernel against plain JavaScript. Those of aggregations and phrases are held to a model through their callers.
import { compressSync, uncompressSync } from 'lz4-napi';
import { describe, expect, it } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { ByteWriter } from '../encoding/byte-writer.js';
import { testWorkspace } from '../testing/memory-files.js';
import { LZ4_TABLES_BYTES } from './kernels.js';
import { END, WINDOW_DOCS } from './window.js';

const workspace = testWorkspace();
const { kernels, u8, u16, u32, f64, selection } = workspace;
const random = new Random(1);
const upTo = (length) => Array.from({ length }, (_, i) => i);
const ALL_DOCS = upTo(WINDOW_DOCS);

/** Surrounded by set bits, which a kernel must not take for data. */
function place(array, misalignment = 0) {
  const pointer = workspace.allocate(array.byteLength + 16) + misalignment;
  u8.fill(0xff, pointer - misalignment, pointer + array.byteLength + 32);
  u8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), pointer);
  return pointer;
}

const read = (view, pointer, count) => [...view.subarray(pointer / view.BYTES_PER_ELEMENT).subarray(0, count)];
const someDocs = (share) => ALL_DOCS.filter(() => random.fraction() < share);
const docsOf = (bits) => ALL_DOCS.filter((doc) => (u8[bits + (doc >>> 3)] >>> (doc & 7)) & 1);

function bitsOf(docs) {
  const bits = new Uint8Array(WINDOW_DOCS / 8);
  for (const doc of docs) bits[doc >>> 3] |= 1 << (doc & 7);
  return place(bits);
}

function packPlainly(values, width) {
  const bytes = Buffer.alloc(Math.ceil((values.length * width) / 8));
  for (let bit = 0; bit < values.length * width; bit++) {
    bytes[bit >>> 3] |= ((values[Math.floor(bit / width)] >>> (bit % width)) & 1) << (bit & 7);
  }
  return bytes;
}

it.each(upTo(32))('packs and unpacks values of %i bits', (width) => {
  for (const count of [1, 7, 8, 9, 129, 1000]) {
    const values = upTo(count).map(() => random.pick([2 ** width - 1, random.between(0, 2 ** width)]));
    const writer = new ByteWriter(1);
    writer.packed(Int32Array.from(values), count, width);
    expect(writer.view().toString('hex')).toBe(packPlainly(values, width).toString('hex'));
    kernels.unpack(place(writer.view(), count % 16), width, count, workspace.integers);
    expect(read(u32, workspace.integers, count)).toEqual(values);
  }
});

it.each([1, 3, 4, 5, 511])('sums %i values', (count) => {
  const values = upTo(count).map(() => random.between(0, 1000));
  const pointer = place(Uint32Array.from(values));
  kernels.prefixSum(pointer, count, 70, 1);
  let sum = 70;
  expect(read(u32, pointer, count)).toEqual(values.map((value) => (sum += value + 1)));
});

it.each([0, 1, 63, 64, 65, 4095, 4096])('fills %i bits', (count) => {
  const bits = bitsOf(someDocs(0.5));
  kernels.fillBits(bits, count);
  expect(docsOf(bits)).toEqual(upTo(count));
});

describe.each([
  [0, 0.5],
  [0.002, 0.002],
  [0.1, 0.9],
  [0.99, 0.05],
  [1, 1],
])('with windows that are %d and %d full', (share, otherShare) => {
  const [docs, others] = [someDocs(share), someDocs(otherShare)];
  const [isOwn, isOther] = [new Set(docs), new Set(others)];
  const both = docs.filter((doc) => isOther.has(doc));
  const either = ALL_DOCS.filter((doc) => isOwn.has(doc) || isOther.has(doc));
  const selected = both.map((doc) => others.indexOf(doc) * 65_536 + doc);
  const numbers = Float64Array.from(ALL_DOCS, () => random.between(0, 20) / 2);

  /** Holds a kernel that narrows `docs` to what it should leave, and to saying whether that is anything. */
  function expectNarrowed(narrow, isKept) {
    const hits = bitsOf(docs);
    const kept = docs.filter(isKept);
    expect([narrow(hits) !== 0, docsOf(hits)]).toEqual([kept.length > 0, kept]);
  }

  it('combines, counts and lists bits', () => {
    const inOthers = (doc) => isOther.has(doc);
    const notInOthers = (doc) => !isOther.has(doc);
    expectNarrowed((hits) => kernels.and(hits, bitsOf(others)), inOthers);
    expectNarrowed((hits) => kernels.andNot(hits, bitsOf(others)), notInOthers);
    const bits = bitsOf(docs);
    kernels.or(bits, bitsOf(others));
    expect(kernels.countBits(bits)).toBe(either.length);
    expect(read(u16, selection, kernels.listBits(bits, selection))).toEqual(either);
  });

  it('selects the same postings from a list as from bits', () => {
    const base = 3 * WINDOW_DOCS;
    const list = place(Uint32Array.from([...others.map((doc) => base + doc), base + WINDOW_DOCS, END]));
    const [sparse, dense] = [bitsOf(docs), bitsOf(docs)];
    expect(read(u32, selection, kernels.selectSparse(list, 0, base, sparse, selection))).toEqual(selected);
    expect(read(u32, selection, kernels.selectDense(bitsOf(others), dense, selection))).toEqual(selected);
    expect([docsOf(sparse), docsOf(dense)]).toEqual([both, both]);
  });

  it('marks documents', () => {
    const bits = bitsOf(docs);
    kernels.markDocs(place(Uint32Array.from(others)), others.length, bits);
    expect(docsOf(bits)).toEqual(either);
  });

  it('scores a selection in single precision', () => {
    const { fround } = Math;
    const frequencies = others.map(() => random.between(0, 32));
    const norms = Uint8Array.from(ALL_DOCS, () => random.between(0, 256));
    const inverses = Float32Array.from(upTo(256), (norm) => 1 / (0.3 + norm / 9));
    const [chosen, packed] = [place(Uint32Array.from(selected)), place(packPlainly(frequencies, 5))];
    const scores = workspace.allocateScores();
    kernels.scoreSelection(chosen, both.length, packed, 5, place(norms), place(inverses), 2.5, workspace.lanes);
    kernels.spreadScores(chosen, both.length, workspace.lanes, scores);
    const expected = both.map((doc) => {
      const worth = fround((frequencies[others.indexOf(doc)] + 1) * inverses[norms[doc]]);
      return fround(2.5 - fround(2.5 / fround(1 + worth)));
    });
    expect(both.map((doc) => f64[scores / 8 + doc])).toEqual(expected);
  });

  it('spreads the scores that reach a floor, or adds all to those that are known', () => {
    const own = Float32Array.from(others, () => random.between(1, 10));
    const [chosen, lanes] = [place(Uint32Array.from(others)), place(own)];
    const [hits, scores] = [bitsOf(docs), place(new Float64Array(WINDOW_DOCS).fill(NaN))];
    kernels.fillScores(hits, scores, 100);
    kernels.addSelectionScores(chosen, others.length, lanes, hits, scores);
    const sums = others.map((doc, i) => own[i] + (isOwn.has(doc) ? 100 : 0));
    expect(others.map((doc) => f64[scores / 8 + doc])).toEqual(sums);

    const isAnyLeft = kernels.spreadScoresFrom(chosen, others.length, lanes, 7, hits, scores);
    const kept = others.map((doc, i) => [doc, own[i]]).filter(([, score]) => score >= 7);
    expect(docsOf(hits).map((doc) => [doc, f64[scores / 8 + doc]])).toEqual(kept);
    expect(Boolean(isAnyLeft)).toBe(kept.length > 0);
  });

  it('adds scores only where they mean something', () => {
    const [hits, scores] = [bitsOf(docs), place(new Float64Array(WINDOW_DOCS).fill(NaN))];
    kernels.fillScores(hits, scores, 100);
    kernels.addScores(hits, scores, bitsOf(others), place(numbers));
    const expected = either.map((doc) => (isOwn.has(doc) ? 100 : 0) + (isOther.has(doc) ? numbers[doc] : 0));
    expect(docsOf(hits).map((doc) => f64[scores / 8 + doc])).toEqual(expected);
  });

  it('keeps what is above a floor, or within a range', () => {
    const isAbove = (doc) => numbers[doc] > 7;
    const isWithin = (doc) => numbers[doc] >= 2 && numbers[doc] <= 3.5;
    expectNarrowed((hits) => kernels.keepAbove(hits, place(numbers), 7), isAbove);
    expectNarrowed((hits) => kernels.keepInRange(hits, place(numbers), 2, 3.5), isWithin);
  });
});

it('widens integers and floats to doubles', () => {
  kernels.widenIntegers(place(Int32Array.of(0, 7, 2 ** 31 - 1)), 3, -5, 1000, workspace.values);
  expect(read(f64, workspace.values, 3)).toEqual([-5, 6995, 2_147_483_646_995]);
  kernels.widenFloats(place(Float32Array.of(0.1, -3e38, 2), 1), 3, workspace.values);
  expect(read(f64, workspace.values, 3)).toEqual([...Float32Array.of(0.1, -3e38, 2)]);
});

it.each([1, 2, 15, 16, 17, 300])('decompresses all or part of LZ4 that repeats every %i bytes', (period) => {
  const noise = (length) => Buffer.from(upTo(length).map(() => random.between(0, 256)));
  const runs = upTo(30).map(() => Buffer.alloc(random.pick([5, 19, 40, 274, 700]), noise(period)));
  const text = Buffer.concat(runs.flatMap((run) => [noise(random.pick([0, 14, 15, 270, 600])), run]));
  const block = place(compressSync(text).subarray(4), 3);
  for (const wanted of [1, random.between(1, text.length), text.length]) {
    u8.fill(0, workspace.buffer, workspace.buffer + text.length);
    kernels.decompress(block, 0, workspace.buffer, wanted);
    expect(text.compare(u8, workspace.buffer, workspace.buffer + wanted, 0, wanted)).toBe(0);
  }
});

it.each([1, 9, 3000, 65_536])('compresses with a dictionary of %i bytes, as the library understands it', (length) => {
  const words = upTo(200).map(() =>
    Buffer.from(upTo(random.pick([1, 3, 7, 20, 300])).map(() => random.between(0, 256))),
  );
  const prose = (bytes) =>
    Buffer.concat(
      upTo(1 + (bytes >> 4)).map(() => random.pick(words)),
      bytes,
    );
  const dictionary = prose(length);
  const [placed, tables, block] = [place(dictionary), workspace.allocate(LZ4_TABLES_BYTES), workspace.seam];
  kernels.indexDictionary(placed, length, tables);
  for (const text of [...[2, 12, 13, 100, 4096, 65_535].map(prose), Buffer.alloc(5000), dictionary.subarray(-4000)]) {
    const packed = kernels.compress(place(text), text.length, placed, length, tables, block);
    const prefixed = Buffer.concat([
      Buffer.from(Uint32Array.of(text.length).buffer),
      u8.subarray(block, block + packed),
    ]);
    expect(uncompressSync(prefixed, dictionary).equals(text)).toBe(true);
    kernels.decompress(block, placed + length, workspace.buffer, text.length);
    expect(text.compare(u8, workspace.buffer, workspace.buffer + text.length)).toBe(0);
    if (length === 65_536 && text.length === 4096) expect(packed).toBeLessThan(compressSync(text).length / 2);
  }
});

it('refuses to allocate beyond the workspace, and frees a scope that fails', () => {
  const next = workspace.scoped(() => workspace.allocate(1));
  expect(() => workspace.scoped(() => [workspace.allocate(100), workspace.allocate(2 ** 26)])).toThrow(
    'working memory',
  );
  expect(workspace.allocate(1)).toBe(next);
});
