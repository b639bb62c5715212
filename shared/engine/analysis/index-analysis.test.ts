import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { flatten } from '#shared/settings/flatten.js';
import { Settings } from '#shared/settings/setting.js';
import { compileMapping } from '../mapping/compile.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { RecordedTerms } from '../testing/recording-sink.js';
import { scoreExhaustively } from '../testing/search.js';
import { analyze } from './analyze.js';
import { ANALYZERS } from './analyzers/registry.js';
import { analysisOf } from './index-analysis.js';

const settingsWith = (analysis) => new Settings(flatten({ index: { analysis } }));
const builtIn = analysisOf(Settings.EMPTY);

function finder(analysis, field, values) {
  const index = new MemoryIndex({ properties: { f: field } }, settingsWith(analysis));
  index.addSegment(values.map((f) => ({ f })));
  return (type, f) => scoreExhaustively(index, { [type]: { f } }).map(({ doc }) => values[doc]);
}

describe('a field', () => {
  it('normalizes keywords in documents and in queries', () => {
    const normalizer = { folded: { filter: ['lowercase', 'asciifolding'] } };
    const find = finder({ normalizer }, { type: 'keyword', normalizer: 'folded' }, ['Crème Brûlée', 'Tarte']);
    expect(find('term', 'CREME brulée')).toEqual(['Crème Brûlée']);
    expect(find('match', 'TARTE')).toEqual(['Tarte']);
    expect(find('prefix', 'CRÈ')).toEqual(['Crème Brûlée']);
    expect(find('range', { gte: 'S' })).toEqual(['Tarte']);
  });

  it('has an analyzer for documents, one for queries and one for phrases', () => {
    const field = { type: 'text', analyzer: 'simple', search_analyzer: 'stop', search_quote_analyzer: 'simple' };
    const find = finder({}, field, ['the fox', 'a fox']);
    expect(find('match', 'the')).toEqual([]);
    expect(find('match_phrase', 'the fox')).toEqual(['the fox']);
  });

  it("takes the index's defaults unless it names an analyzer", () => {
    const analyzer = { default: { type: 'whitespace' }, default_search: { type: 'keyword' } };
    expect(finder({ analyzer }, { type: 'text' }, ['A b', 'a'])('match', 'A')).toEqual(['A b']);
    expect(finder({ analyzer }, { type: 'text' }, ['A b'])('match', 'A b')).toEqual([]);
    expect(finder({ analyzer }, { type: 'text', analyzer: 'simple' }, ['A b'])('match', 'A b')).toEqual(['A b']);
  });

  it('finds a phrase across a dropped word, and through a synonym of several words', () => {
    const filter = { cities: { type: 'synonym_graph', synonyms: ['ny, new york'] } };
    const analyzer = { cities: { tokenizer: 'standard', filter: ['cities'] } };
    const field = { type: 'text', analyzer: 'standard', search_analyzer: 'cities' };
    const values = ['new york pizza', 'york new pizza', 'new pizza'];
    expect(finder({ filter, analyzer }, field, values)('match_phrase', 'ny pizza')).toEqual(['new york pizza']);
    const find = finder({}, { type: 'text', analyzer: 'english' }, ['kings of rock', 'king rock']);
    expect(find('match_phrase', 'king in rocks')).toEqual(['kings of rock']);
  });

  it('refuses a normalizer that there is not', () => {
    const properties = { f: { type: 'keyword', normalizer: 'standard' } };
    expect(() => compileMapping({ properties })).toThrow('normalizer [standard] not found for field [f]');
  });
});

describe('definitions', () => {
  const filter = (definition) => ({ filter: { f: definition } });

  it.each([
    [{ analyser: { a: { type: 'simple' } } }, 'unknown field [analyser]'],
    [{ analyzer: { a: { filter: ['lowercase'] } } }, '[a] requires [tokenizer]'],
    [{ analyzer: { a: { tokenizer: 'standard', filter: ['constructor'] } } }, 'failed to find filter [constructor]'],
    [{ normalizer: { n: { filter: ['stop'] } } }, 'Custom normalizer may not use filter [stop]'],
    [{ tokenizer: { t: { type: 'ngram', max_gram: 5 } } }, '[index.max_ngram_diff]'],
    [{ char_filter: { c: { type: 'mapping', mappings: ['a'] } } }, 'Invalid mapping rule : [a]'],
    [filter({ type: 'kstem' }), 'Unknown filter type [kstem] for [f]'],
    [filter({ type: 'stop', stopword: 'a' }), 'did you mean [stopwords]'],
    [filter({ type: 'stemmer', language: 'elvish' }), 'the stemmer [elvish] is not supported'],
    [filter({ type: 'shingle', max_shingle_size: 9 }), '[index.max_shingle_diff]'],
    [filter({ type: 'synonym', synonyms_path: 'a.txt' }), '[synonyms_path] is not supported'],
    [filter({ type: 'synonym', synonyms: ['a => b => c'] }), 'more than one explicit mapping'],
    [filter({ type: 'pattern_replace', pattern: '(?=a)' }), 'look-around'],
    [filter({ type: 'pattern_replace', pattern: 'a', replacement: '$1' }), 'names no group'],
    [filter({ type: 'multiplexer', filters: ['f'] }), 'no filter may name itself'],
  ])('%j is refused', (analysis, reason) => {
    expect(() => analysisOf(settingsWith(analysis)).validate()).toThrow(reason);
  });

  it('refuses a synonym that the filters before it drop, unless it is lenient', () => {
    const request = (lenient) => ({
      tokenizer: 'standard',
      filter: ['stop', { type: 'synonym', lenient, synonyms: ['fox, the, vixen'] }],
      text: 'fox',
    });
    expect(() => analyze(request(false))).toThrow('term: the was completely eliminated');
    expect(analyze(request(true)).tokens.map(({ token }) => token)).toEqual(['fox', 'vixen']);
  });

  it.each([
    [[...Array(40).fill('keyword_repeat'), { type: 'length', max: 0 }]],
    [Array(40).fill({ type: 'pattern_replace', pattern: '.+', replacement: '$0$0$0$0$0$0$0$0'.repeat(20) })],
  ])('stops filters that multiply each other', (filter) => {
    expect(() => analyze({ tokenizer: 'keyword', filter, text: 'a' })).toThrow('too many tokens or characters');
  });
});

describe('any text', () => {
  const words = [
    'a',
    'b',
    'the',
    'A-b',
    "Dog's",
    '--',
    '1x',
    '<i>',
    '&amp;',
    '東京',
    '𠮷',
    'ßİ',
    'λόγος',
    'ёж',
    '\ud800',
  ];
  const text = fc.array(fc.constantFrom(...words), { maxLength: 8 }).map((chosen) => chosen.join(' '));

  function expectIndexable(chain, text) {
    const tokens = [...chain.stream(text)];
    const positions = tokens.map(({ position }) => position);
    expect([0, ...positions]).toEqual([0, ...positions].sort((a, b) => a - b));
    expect(
      tokens.filter((t) => !(0 <= t.startOffset && t.startOffset <= t.endOffset && t.endOffset <= text.length)),
    ).toEqual([]);
    const sink = new RecordedTerms();
    chain.index(text, sink, 0);
    expect(sink.bytes.map(String)).toEqual(tokens.map(({ term }) => String(Buffer.from(term))));
    expect(sink.positions).toEqual(positions);
  }

  it.each(Object.keys(ANALYZERS).filter((name) => name !== 'custom'))('can be indexed by %s', (name) => {
    expectIndexable(builtIn.analyzers.get(name), words.join(' '));
  });

  it('can be indexed by any chain', () => {
    const synonyms = ['b, x y z', 'b b => w'];
    const filter = fc.constantFrom(
      ...'lowercase stop porter_stem shingle unique flatten_graph cjk_bigram edge_ngram keyword_repeat'.split(' '),
      ...['synonym', 'synonym_graph'].map((type) => ({ type, synonyms, lenient: true })),
      ...['word_delimiter', 'word_delimiter_graph'].map((type) => ({ type, catenate_all: true })),
      { type: 'common_grams', common_words: ['the'], query_mode: true },
    );
    const recipe = fc.record({
      charFilters: fc.subarray(['html_strip', { type: 'mapping', mappings: ['a=>aaa', '-=>'] }]),
      tokenizer: fc.constantFrom('standard', 'whitespace', 'classic'),
      filters: fc.array(filter, { maxLength: 4 }),
    });
    const property = fc.property(recipe, text, (parts, value) => expectIndexable(builtIn.chain(parts), value));
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
