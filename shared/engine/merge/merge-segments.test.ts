import { expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { Random } from '../../../test/bench/random.js';
import { withDeleted } from '../segment/deletions.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { columnOf, postingsOf } from '../testing/segment-contents.js';
import { deletedMeanwhile } from './merge-source.js';

const TYPES = { body: 'text', tag: 'keyword', sold: 'boolean', wide: 'long', price: 'double', early: 'keyword' };
const MAPPING = { properties: Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, { type }])) };
const upTo = (length) => Array.from({ length }, (_, i) => i);
const WORDS = upTo(2000).map((rank) => `w${rank}`);

function randomDocument(random, id) {
  const some = (limit, draw) => upTo(random.between(0, limit)).map(draw);
  return {
    body: some(50, () => random.popular(WORDS)).join(' '),
    tag: some(3, () => random.popular(WORDS)),
    sold: some(2, () => random.fraction() < 0.3),
    wide: some(3, () => `9000000000000000${random.between(100, 1000)}`),
    price: random.fraction(),
    early: id < 3 ? `only ${id}` : [],
  };
}

/** All that a search can see of the documents, as text. */
function contentsOf({ leaves: [{ segment }] }) {
  const fields = Object.keys(TYPES).map((field) => {
    const terms = segment.terms(field);
    const lines = [`${field} ${terms?.info.docCount} ${terms?.info.totalFrequency} ${terms?.allNorms().join()}`];
    for (const cursor = terms?.cursor(); cursor?.next();)
      lines.push(`${cursor.term()} ${postingsOf(terms, cursor).join(';')}`);
    return [...lines, columnOf(segment, field, field === 'wide').join(';')];
  });
  return [...fields.flat(), ...upTo(segment.docCount).map((doc) => segment.stored().document(doc).source.toString())];
}

it.each([
  ['nothing', () => false],
  ['a few documents', (_, random) => random.fraction() < 0.01],
  ['most documents', (_, random) => random.fraction() < 0.9],
  ['the only segment that has a field', (doc) => doc < 4200],
  ['everything', () => true],
])('equals a segment built from the live documents, after deleting %s', (_, isDeleted) => {
  const random = new Random(1);
  const documents = upTo(6000).map((id) => randomDocument(random, id));
  const deleted = new Set(upTo(documents.length).filter((doc) => isDeleted(doc, random)));
  const index = new MemoryIndex(MAPPING);
  const pending = [...documents];
  for (const size of [4200, 1, 1500, 299]) index.addSegment(pending.splice(0, size));
  index.delete([...deleted]).mergeAll();

  const live = upTo(documents.length).filter((doc) => !deleted.has(doc));
  expect(contentsOf(index)).toEqual(contentsOf(new MemoryIndex(MAPPING).addSegment(live.map((doc) => documents[doc]))));
  const [{ segment }] = index.leaves;
  expect(columnOf(segment, '_seq_no').flat()).toEqual(live);
  expect(live.map((id) => segment.terms('_id').find(Buffer.from(`${id}`)).pointer)).toEqual(upTo(live.length));
});

it.each([
  [{ field: ['price'] }, ({ price }) => [price]],
  [{ field: ['wide'], order: ['desc'] }, ({ wide }) => [wide.length === 0, -Math.max(...wide.map((n) => n.slice(-3)))]],
  [
    { field: ['tag', 'price'], order: ['asc', 'desc'], mode: ['max', 'min'], missing: ['_first', '_last'] },
    ({ tag, price }) => [tag.toSorted().at(-1) ?? '', -price],
  ],
])('equals a segment built from the live documents in the order of %j', (sort, keysOf) => {
  const random = new Random(2);
  const documents = upTo(6000).map((id) => randomDocument(random, id));
  const settings = new Settings(new Map(Object.entries(sort).map(([key, value]) => [`index.sort.${key}`, value])));
  const index = new MemoryIndex(MAPPING, settings);
  index.addSegment(documents.slice(0, 4500)).addSegment(documents.slice(4500));
  index.delete(upTo(600).map((n) => n * 10)).mergeAll();

  const compare = (a, b) => a.map((key, level) => (key > b[level]) - (key < b[level])).find((order) => order) ?? 0;
  const sorted = documents.filter((_, doc) => doc % 10 > 0).sort((a, b) => compare(keysOf(a), keysOf(b)));
  expect(contentsOf(index)).toEqual(contentsOf(new MemoryIndex(MAPPING).addSegment(sorted)));
});

it('renumbers the documents that were deleted while it ran', () => {
  const before = withDeleted(undefined, [0, 3], 5);
  const parts = [
    { docMap: [-1, 0, 1, -1, 2], before, now: before },
    { docMap: [-1, 3, 4, -1, 5], before, now: withDeleted(before, [1, 3, 4], 5) },
    { docMap: [6, 7], before: undefined, now: withDeleted(undefined, [1], 2) },
  ];
  expect(deletedMeanwhile(parts)).toEqual([3, 5, 7]);
});

it('carries large groups of records over, and leaves no trace of a deleted one', () => {
  const filler = 'of little use but to fill a block. '.repeat(120);
  const sourceOf = (doc) => JSON.stringify({ mark: `<mark ${doc}>`, filler });
  const index = new MemoryIndex({ enabled: false });
  for (const [first, count] of [
    [0, 1100],
    [1100, 20],
    [1120, 2500],
  ])
    index.addSegment(upTo(count).map((i) => sourceOf(first + i)));
  const [{ segment }] = index.delete([0]).mergeAll().leaves;
  const stored = segment.stored();
  const sources = [];
  stored.forEach(({ source }) => sources.push(source.toString()));
  expect(sources.filter((source, doc) => source === sourceOf(doc + 1))).toHaveLength(3619);
  expect(stored.groups.map(({ from }) => stored.firstDocOf(from))).toEqual([0, 1119, 1119 + 2047]);
  expect(stored.file.read({ offset: 0, length: segment.directory.stored.blocks.offset }).includes('<mark 0>')).toBe(
    false,
  );
});
