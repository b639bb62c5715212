import { expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { Random } from '../../../test/bench/random.js';
import { Chain } from '../analysis/chain.js';
import { lowercaseFilter } from '../analysis/filters/lowercase.js';
import { standardTokenizer } from '../analysis/tokenizers/standard.js';
import { compileMapping } from '../mapping/compile.js';
import { testWorkspace } from '../testing/memory-files.js';
import { writeSegment } from '../testing/memory-index.js';
import { columnOf, postingsOf } from '../testing/segment-contents.js';
import { unpackBatch } from './analyzed-batch.js';
import { BatchAnalyzer } from './batch-analyzer.js';
import { buildSegment } from './build-segment.js';
import { sortTerms } from './sort-terms.js';
import { TermHash } from './term-hash.js';

const random = new Random(1);
const bytesOf = (alphabet, lengthMax) =>
  Buffer.from(Array.from({ length: random.between(0, lengthMax) }, () => random.pick(alphabet)));

it.each([
  ['no terms', 0, () => Buffer.alloc(0)],
  ['a few terms', 20, () => bytesOf([1, 2, 3], 5)],
  ['terms that start with each other', 5000, () => bytesOf([0, 255], 14)],
  ['terms of any bytes', 5000, () => bytesOf([...Array(256).keys()], 4)],
  ['terms with a long prefix', 200, () => Buffer.concat([Buffer.alloc(20_000), bytesOf([0, 7, 128], 9)])],
  ['terms that are in order', 500, (_, i) => Buffer.from(`${1000 + i}`)],
])('numbers and sorts %s', (_, length, draw) => {
  const hash = new TermHash();
  const terms = Array.from({ length }, draw);
  const distinct = [...new Set(terms.map((term) => term.toString('hex')))];
  expect(terms.map((term) => distinct[hash.add(term, 0, term.length)])).toEqual(
    terms.map((term) => term.toString('hex')),
  );
  expect(Array.from(sortTerms(hash.list()), (term) => distinct[term])).toEqual(distinct.toSorted());
});

it('builds a segment of several batches, with no trace of documents that were refused or not taken', () => {
  const mapping = compileMapping({ properties: { t: { type: 'text' }, n: { type: 'long' } } }, Settings.EMPTY);
  const [first, second] = [new BatchAnalyzer(mapping), new BatchAnalyzer(mapping)];
  const add = (analyzer, id, source) => analyzer.add(id, undefined, Buffer.from(JSON.stringify(source)));
  add(first, 'a', { t: 'x y x', n: [3, 1] });
  expect(() => add(first, 'refused', { t: 'y gone', n: [9, 'nine'] })).toThrow('failed to parse');
  add(first, 'not taken', { t: 'x gone', n: 8 });
  second.skip();
  add(second, 'b', { t: 'y', n: 2 });

  const batches = [
    { analyzed: first.finish(), rows: Float64Array.of(0, 40, 1, 5) },
    { analyzed: second.finish(), rows: Float64Array.of(1, 41, 2, 1) },
  ];
  const segment = writeSegment((sink) => buildSegment(batches, sink, testWorkspace()));
  const terms = segment.terms('t');
  expect(terms.info).toMatchObject({ termCount: 2, docCount: 2, totalFrequency: 4 });
  expect(['x', 'y'].map((term) => postingsOf(terms, terms.find(Buffer.from(term))).join(';'))).toEqual([
    '0,0,2',
    '0,1;1,0',
  ]);
  expect(['n', '_seq_no', '_version'].map((field) => columnOf(segment, field).join(';'))).toEqual([
    '1,3;2',
    '40;41',
    '5;1',
  ]);
  expect([0, 1].map((doc) => segment.stored().document(doc).id)).toEqual(['a', 'b']);
});

it('indexes any text with the kernel just as the standard analyzer cuts it', () => {
  const pieces = [
    ...'aZ09_.:\',;#* -"\n\0é日😀\ufe0f\u20e3\u0301\u8041',
    'Word',
    'fourteenletter',
    '3.14',
    ' '.repeat(20),
  ];
  const textOf = (count) => Array.from({ length: count }, () => random.pick(pieces)).join('');
  const texts = [
    ...Array.from({ length: 3000 }, () => textOf(random.between(0, 14))),
    ...Array.from({ length: 3000 }, () => textOf(random.between(20, 120)).replace(/[^\0-\x7f]/g, 'x')),
    ...Array.from({ length: 2000 }, (_, i) => 'ab '.repeat(30).slice(0, 50 + (i % 20)) + textOf(5)),
    textOf(30_000),
    'a '.repeat(20_000),
  ];
  const mapping = compileMapping({ properties: { t: { type: 'text' }, u: { type: 'text' } } }, Settings.EMPTY);
  const { terms } = testWorkspace().scoped(() => {
    const analyzer = new BatchAnalyzer(mapping, testWorkspace());
    for (const t of texts) analyzer.add('id', undefined, Buffer.from(JSON.stringify({ u: `other ${t}`, t })));
    return unpackBatch(analyzer.finish());
  });

  const { bytes, starts, units, tokenStarts, tokens, positions } = terms.find(({ field }) => field === 't');
  const spell = (term) => Buffer.from(bytes.subarray(starts[term], starts[term + 1])).toString();
  const found = texts.map(() => []);
  units.forEach((unit, i) => {
    for (let at = tokenStarts[i]; at < tokenStarts[i + 1]; at++)
      found[unit].push(`${positions[at] ?? at - tokenStarts[i]} ${spell(tokens[at])}`);
  });
  const general = new Chain(standardTokenizer(255), [lowercaseFilter]);
  expect(found).toEqual(texts.map((text) => general.tokens(text).map(({ position, term }) => `${position} ${term}`)));
});
