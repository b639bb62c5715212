import { afterEach, expect, it, vi } from 'vitest';
import { Random } from '../../../../test/bench/random.js';
import { END, WINDOW_DOCS } from '../../kernels/window.js';
import { ColumnCursor } from '../../segment/columns/column-cursor.js';
import { SegmentWriter } from '../../segment/segment-writer.js';
import { testWorkspace } from '../../testing/memory-files.js';
import { MemoryIndex, writeSegment } from '../../testing/memory-index.js';
import { numberFilter } from './number-filter.js';

const workspace = testWorkspace();
const random = new Random(1);
const upTo = (length) => Array.from({ length }, (_, i) => i);

// A first run in no order, with none or several values in a document; a second in order; a third in none again.
const [ORDERED, UNORDERED_AGAIN] = [1024 * WINDOW_DOCS, 2048 * WINDOW_DOCS];
const DOC_COUNT = UNORDERED_AGAIN + 40 * WINDOW_DOCS;
const anyValue = () => random.pick([random.between(-300, 300), random.between(-9, 9) / 8, -0, 2 ** 60, -1e-300]);
const values = upTo(Math.floor(DOC_COUNT / 397)).map((i) => {
  const doc = i * 397;
  const isOrdered = doc >= ORDERED && doc < UNORDERED_AGAIN;
  const own = isOrdered ? [Math.floor((doc - ORDERED) / 20_000)] : upTo(random.between(0, 4)).map(anyValue);
  return { doc, own: own.sort((a, b) => a - b) };
});
const column = writeSegment((sink) => {
  const writer = new SegmentWriter(sink, workspace, DOC_COUNT, () => {});
  writer.writeColumn('n', (out) => values.forEach(({ doc, own }) => own.forEach((n) => out.add(doc, n, 0))), true);
  return { docCount: DOC_COUNT, sizeBytes: writer.finish() };
}).column('n');

function matches(filter) {
  const { kernels, u16, selection } = workspace;
  const hits = workspace.allocateBits();
  const docs = [];
  for (let window = filter?.nextWindow(0) ?? END; window !== END; window = filter.nextWindow(window + 1)) {
    kernels.fillBits(hits, WINDOW_DOCS);
    const count = filter.narrow(window, hits) ? kernels.listBits(hits, selection) : 0;
    for (let i = 0; i < count; i++) docs.push(window * WINDOW_DOCS + u16[selection / 2 + i]);
  }
  return docs;
}

afterEach(() => vi.restoreAllMocks());

it('writes terms only for the runs whose bounds tell nothing', () => {
  expect(column.valueRuns.map(({ terms }) => terms !== undefined)).toEqual([true, false, true]);
});

it.each([
  [[[0, 0]]],
  [[[-0.25, 0.5]]],
  [[[-1e-300, -1e-300]]],
  [[[-290, -285]]],
  [[[5.5, 5.5]]],
  [[[-100, 100]]],
  [[[290, Infinity]]],
  [
    [
      [-7, -7],
      [0, 0],
      [200, 201],
    ],
  ],
])('finds the values in %j', (spans) => {
  const isWanted = (value) => spans.some(([min, max]) => value >= min && value <= max);
  const test = spans.length > 1 ? (cursor, index) => isWanted(cursor.values[index]) : undefined;
  const expected = values.filter(({ own }) => own.some(isWanted)).map(({ doc }) => doc);
  const filter = numberFilter(column, spans, test);
  expect(matches(filter)).toEqual(expected);
  expect(filter?.countMin ?? 0).toBeLessThanOrEqual(expected.length);
  expect(filter?.countMax ?? 0).toBeGreaterThanOrEqual(expected.length);
});

it('decodes no window to look up a number, after a merge too, unless the mapping says not to index it', () => {
  const index = new MemoryIndex({ properties: { n: { type: 'long' }, plain: { type: 'long', index: false } } });
  for (const first of [0, 60_000]) {
    index.addSegment(upTo(60_000).map((i) => `{"n":${((first + i) * 7919) % 120_000},"plain":${i % 999}}`));
  }
  const [{ segment }] = index.mergeAll().leaves;
  const decoded = vi.spyOn(ColumnCursor.prototype, 'reload');
  expect(matches(numberFilter(segment.column('n'), [[7919 * 3, 7919 * 3]]))).toEqual([3]);
  expect(decoded).not.toHaveBeenCalled();
  expect(segment.column('plain').valueRuns).toEqual([]);
});
