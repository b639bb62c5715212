// What is written is read back, through a cache of one page.
import { describe, expect, it } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { ByteReader } from '../encoding/byte-reader.js';
import { ByteWriter } from '../encoding/byte-writer.js';
import { BARE_TERMS } from '../indexing/document-sink.js';
import { END, WINDOW_DOCS } from '../kernels/window.js';
import { BUFFER_BYTES } from '../kernels/workspace.js';
import { fromBigInt, residualOf } from '../numeric.js';
import { memoryFile, testWorkspace } from '../testing/memory-files.js';
import { writeSegment } from '../testing/memory-index.js';
import { columnOf, postingsOf } from '../testing/segment-contents.js';
import { OFFSET } from './columns/format.js';
import { PAGE_BYTES } from './file/pages.js';
import { LENGTH_OF_NORM, normOf } from './postings/norms.js';
import { SegmentWriter } from './segment-writer.js';
import { Segment } from './segment.js';
import { writeRecord } from './stored/record.js';

const POSITIONAL = { frequencies: true, positions: true, norms: false, ordinals: false };
const random = new Random(1);
const upTo = (length) => Array.from({ length }, (_, i) => i);
const hexAt = (file, offset, length) => file.read({ offset, length }).toString('hex');

function segmentOf(docCount, fill, addRecords = (_stored) => {}) {
  return writeSegment((sink) => {
    const writer = new SegmentWriter(sink, testWorkspace(), docCount, addRecords);
    fill(writer);
    return { docCount, sizeBytes: writer.finish() };
  });
}

/** Takes pairs of a term and its postings, as `postingsOf` gives them. */
function termsOf(docCount, shape, entries) {
  const addAll = (out) => {
    for (const [term, postings] of entries) {
      for (const [doc, ...gaps] of postings) {
        out.postings.add(doc, gaps.length);
        if (shape.positions) gaps.forEach((gap) => out.postings.addPositionGap(gap));
      }
      out.finishTerm(Buffer.from(term), 0, Buffer.byteLength(term));
    }
  };
  return segmentOf(docCount, (writer) => writer.writeTerms('f', shape, undefined, addAll)).terms('f');
}

function withColumn(valuesByDoc) {
  const addAll = (out) =>
    valuesByDoc.forEach((values, doc) => values.forEach((value) => out.add(doc, Number(value), residualOf(value))));
  return segmentOf(valuesByDoc.length, (writer) => writer.writeColumn('f', addAll));
}

describe('the worked example', () => {
  it('of postings', () => {
    const postings = [
      [3, 1],
      [7, 0, 2],
    ];
    const terms = termsOf(8, POSITIONAL, [['a', postings]]);
    expect(hexAt(terms.file, terms.find(Buffer.from('a')).pointer, 6)).toBe('030102230221');
  });

  it('of a dictionary', () => {
    const [sevenBytes, twoDocuments] = [[[1, 500_000]], upTo(2).map((doc) => [doc, 0])];
    const terms = termsOf(8, POSITIONAL, Object.entries({ star: sevenBytes, start: twoDocuments }));
    // The block lies just before its index.
    expect(hexAt(terms.file, terms.info.index.offset - 5, 5)).toBe('0401740407');
  });

  it('of a column', () => {
    const column = withColumn([[5000], [2000], [9000]]).column('f');
    expect(hexAt(column.file, column.slot(0, OFFSET), 2)).toBe('c301');
  });
});

it('keeps varints up to the largest safe integer', () => {
  const values = [...upTo(53).flatMap((bits) => [2 ** bits - 1, 2 ** bits]), Number.MAX_SAFE_INTEGER];
  const writer = new ByteWriter(1);
  values.forEach((value) => writer.varint(value));
  const reader = new ByteReader(writer.view());
  expect(values.map(() => reader.varint())).toEqual(values);
});

it('rounds a length down to the nearest that a norm can hold', () => {
  expect([39, 40, 41, 100, 1000].map((length) => LENGTH_OF_NORM[normOf(length)])).toEqual([39, 40, 40, 96, 984]);
  expect([...LENGTH_OF_NORM].map(normOf)).toEqual(upTo(256));
  expect([...LENGTH_OF_NORM.subarray(1)].map((length) => normOf(length - 1))).toEqual(upTo(255));
});

describe('postings', () => {
  it.each([
    ['one posting', [0, 0, 1]],
    ['the longest short list', [100, 0, 28]],
    ['the shortest long list', [128, 0, 1]],
    ['the largest sparse block', [127, 383, 5]],
    ['sparse blocks of several windows', [50, 0, 50, 50, 0, 0, 90, 90, 3]],
    ['dense blocks between sparse ones', [5, 384, 0, 4096, 100, 2000, 1]],
    ['blocks longer than a page', [4096, 300], 40],
  ])('come back with their positions, for %s', (_, countByWindow, frequencyMax = 4) => {
    const docsByWindow = countByWindow.map((count) =>
      random
        .shuffled(upTo(WINDOW_DOCS))
        .slice(0, count)
        .sort((a, b) => a - b),
    );
    const gaps = () => upTo(random.between(1, frequencyMax)).map(() => random.between(1, 5000));
    const postings = docsByWindow.flatMap((docs, window) => docs.map((doc) => [window * WINDOW_DOCS + doc, ...gaps()]));
    const terms = termsOf(countByWindow.length * WINDOW_DOCS, POSITIONAL, [['a', postings]]);
    const entry = terms.find(Buffer.from('a'));
    expect(postingsOf(terms, entry).join(';')).toBe(postings.join(';'));

    const { workspace } = terms.file;
    const { kernels, u16, selection } = workspace;
    const [cursor, hits] = [terms.postings(entry), workspace.allocateBits()];
    for (const window of random.shuffled(upTo(countByWindow.length + 1))) {
      const next = countByWindow.findIndex((count, other) => other >= window && count > 0);
      expect(cursor.nextWindow(window)).toBe(next < 0 ? END : next);
      kernels.fillBits(hits, WINDOW_DOCS);
      const count = cursor.narrow(window, hits) ? kernels.listBits(hits, selection) : 0;
      expect([...u16.subarray(selection / 2, selection / 2 + count)]).toEqual(docsByWindow[window] ?? []);
    }
  });

  it('are whole wherever in a block a page ends', () => {
    const postings = upTo(140).map((doc) => [doc * 3, ...upTo(1 + (doc % 2)).map(() => 1)]);
    const entries = upTo(3000).map((i) => [`${10_000 + i}`, postings.slice(0, 1 + (i % 140))]);
    const terms = termsOf(WINDOW_DOCS, POSITIONAL, entries);
    expect(terms.info.index.offset).toBeGreaterThan(2 * PAGE_BYTES);
    const read = entries.map(([term]) => postingsOf(terms, terms.find(Buffer.from(term))).join(';'));
    expect(read).toEqual(entries.map(([, written]) => written.join(';')));
  });
});

describe('a dictionary', () => {
  const word = () => Array.from({ length: random.between(0, 9) }, () => random.pick(['\0', 'a', 'b', 'é'])).join('');
  const longWords = upTo(70).map((i) => `${i}`.padEnd(32_766, 'x'));

  it.each([1, 32, 33, 20_000])('seeks and walks among up to %i terms', (count) => {
    const words = [...new Set([...upTo(count).map(word), ...(count > 1000 ? longWords : [])])].sort();
    // Every other term is inline.
    const postingsAt = (rank) => upTo(1 + (rank % 2)).map((i) => [rank + i, 0]);
    const entries = words.map((text, rank) => [text, postingsAt(rank)]);
    const terms = termsOf(words.length + 1, BARE_TERMS, entries);

    const cursor = terms.cursor();
    const walked = [];
    while (cursor.next()) walked.push(cursor.term().toString());
    expect(walked).toEqual(words);

    for (const target of ['', 'ü', ...upTo(300).map(word), ...upTo(300).map(() => random.pick(words))]) {
      const next = words.findIndex((text) => text >= target);
      expect([cursor.seek(Buffer.from(target)), cursor.rank]).toEqual([
        words[next] === target,
        next < 0 ? words.length : next,
      ]);
      if (next < 0) continue;
      expect(postingsOf(terms, cursor)).toEqual(postingsAt(next));
      expect(cursor.next() ? cursor.term().toString() : undefined).toBe(words[next + 1]);
      expect(terms.termAt(next).toString()).toBe(words[next]);
    }
  });
});

describe('a column', () => {
  const long = () =>
    fromBigInt(random.pick([-(2n ** 63n), 2n ** 53n - 500n, 2n ** 63n - 1000n]) + BigInt(random.between(0, 1000)));

  describe.each([
    ['equal numbers', () => 7],
    ['small integers', () => random.between(-100, 100)],
    ['whole seconds', () => 1.7e12 + 1000 * random.between(0, 1e6)],
    ['the widest steps', () => random.pick([0, 1, 2 ** 31 - 1])],
    ['integers too far apart for steps', () => random.pick([0, 1, 2 ** 31])],
    ['floats', () => Math.fround(random.fraction())],
    ['doubles', () => random.pick([1e300, 1]) * (random.fraction() - 0.5)],
    ['longs of 64 bits', long],
  ])('of %s', (_, draw) => {
    it.each([[[1]], [[0, 1]], [[0, 2, 9]]])('keeps %j values for each document', (counts) => {
      const valuesOf = () => Array.from({ length: random.pick(counts) }, draw).sort((a, b) => (a < b ? -1 : 1));
      const values = upTo(WINDOW_DOCS + 77).map(valuesOf);
      const segment = withColumn(values);
      expect(columnOf(segment, 'f', draw === long).join(';')).toBe(values.join(';'));
      const column = segment.column('f');
      const rounded = values.flat().map(Number);
      expect([column.min, column.max]).toEqual([Math.min(...rounded), Math.max(...rounded)]);
      if (counts.length === 1) expect(values.map((_, doc) => column.onlyValueOf(doc))).toEqual(rounded);
    });
  });

  it.each([
    ['evenly', () => 1000 * random.between(0, 3)],
    ['in leaps', () => random.pick([0, 0, 0, 1, 1, 50_000])],
  ])('finds where values that ascend %s reach a bound', (_, step) => {
    let last = -5000;
    const values = upTo(WINDOW_DOCS).map(() => (last += step()));
    const column = withColumn(values.map((value) => [value])).column('f');
    const bounds = [-Infinity, last + 1, ...upTo(300).map(() => random.pick(values) + random.between(-1, 2))];
    const below = (bound) => values.filter((value) => value < bound).length;
    expect(bounds.map((bound) => column.firstAtLeast(0, bound))).toEqual(bounds.map(below));
  });

  it.each([
    [[-5, 2 ** 30], true],
    [[2 ** 42, 2 ** 42 + 1], false],
    [[Math.fround(0.001), 100], true],
    [[Math.fround(0.001), 1000], false],
    [[0, Math.fround(0.1)], false],
    [[0.1, 0.2], false],
  ])('knows whether sums of %j are exact', (values, isExact) => {
    const column = withColumn(values.map((value) => [value])).column('f');
    expect(column.sumsExactlyIn(0)).toBe(isExact);
  });

  it('may be empty in whole windows', () => {
    const values = upTo(3 * WINDOW_DOCS).map((doc) => (doc === WINDOW_DOCS + 1 ? [5] : []));
    expect(columnOf(withColumn(values), 'f')).toEqual(values);
  });
});

it('returns stored records of every size, in any order', () => {
  const sourceOf = (length) => Buffer.alloc(length, `${random.fraction()}`);
  const noise = Buffer.from(Uint32Array.from({ length: BUFFER_BYTES / 3 }, () => random.between(0, 2 ** 32)).buffer);
  const large = [sourceOf(3 * PAGE_BYTES), noise.subarray(0, 3 * PAGE_BYTES), sourceOf(BUFFER_BYTES + 1), noise];
  const sources = random.shuffled([...large, ...upTo(1500).map(() => sourceOf(random.pick([0, 1, 90, 900, 9000])))]);
  const records = sources.map((source, doc) => ({
    id: `é${doc}`,
    routing: random.pick([undefined, 'ünï']),
    fields: random.pick([undefined, '{"a":[1]}']),
    source,
  }));
  const addAll = (stored) => {
    for (const record of records) {
      const out = new ByteWriter();
      writeRecord(out, record);
      stored.add(out.bytes, 0, out.length);
    }
  };
  const stored = segmentOf(records.length, () => {}, addAll).stored();
  for (const doc of random.shuffled(upTo(records.length))) {
    const { source, ...rest } = stored.document(doc);
    expect({ ...rest, source: source.equals(sources[doc]) }).toEqual({ ...records[doc], source: true });
  }
});

it.each([
  ['of a newer format', 8, 'upgrade Pleiad'],
  ['without its footer', 1, 'lacks its footer'],
])('refuses a segment %s', (_, fromEnd, reason) => {
  let bytes;
  const sizeBytes = new SegmentWriter(
    (run) => (bytes = run),
    testWorkspace(),
    0,
    () => {},
  ).finish();
  bytes[sizeBytes - fromEnd]++;
  const file = memoryFile(() => bytes);
  expect(() => new Segment(file, sizeBytes)).toThrow(reason);
});
