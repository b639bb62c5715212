import { describe, expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { hitsOf, suggestionsOf } from '../testing/search.js';

const optionsOf = (index, suggestion) => suggestionsOf(index, { s: suggestion }).s[0].options;
const textsOf = (index, suggestion) => optionsOf(index, suggestion).map(({ text }) => text);

describe('spelling', () => {
  const settings = Settings.decode(
    JSON.stringify({
      'index.analysis.analyzer.pairs.tokenizer': 'standard',
      'index.analysis.analyzer.pairs.filter': 'shingle',
    }),
  );
  const index = new MemoryIndex({ properties: { title: { type: 'text', analyzer: 'pairs' } } }, settings)
    .addSegment([{ title: 'noble warriors' }, { title: 'noble knights' }, { title: 'noble gases' }])
    .addSegment([{ title: 'nobel prize' }, { title: 'novel ideas' }, { title: 'noble deeds' }]);
  const words = (text, options = {}) => ({ text, term: { field: 'title', ...options } });
  const phrase = (text, options = {}) => ({ text, phrase: { field: 'title', ...options } });

  it('ranks the spellings of a word by closeness, then by frequency in all segments', () => {
    expect(optionsOf(index, words('nobl'))).toEqual([
      { text: 'noble', score: 0.75, freq: 4 },
      { text: 'nobel', score: 0.75, freq: 1 },
      { text: 'novel', score: 0.5, freq: 1 },
    ]);
    expect(textsOf(index, words('nobl', { max_edits: 1, min_doc_freq: 2 }))).toEqual(['noble']);
  });

  it('doubts a word of the index only if it is told to', () => {
    expect(textsOf(index, words('nobel'))).toEqual([]);
    expect(textsOf(index, words('nobel', { suggest_mode: 'popular' }))).toEqual(['noble']);
    expect(textsOf(index, words('nobel', { suggest_mode: 'always' }))).toEqual(['noble', 'novel']);
  });

  it('corrects a phrase by the words around each', () => {
    const highlight = { pre_tag: '[', post_tag: ']' };
    expect(optionsOf(index, phrase('nobl prize', { highlight }))[0].highlighted).toBe('[nobel] prize');
    expect(optionsOf(index, phrase('nobl gasses', { highlight, max_errors: 2 }))[0].highlighted).toBe('[noble gases]');
    expect(textsOf(index, phrase('nobel prize'))).toEqual([]);
  });

  it('checks corrections against a query', () => {
    const query = { source: { match_phrase: { '{{field}}': { query: '{{suggestion}}', analyzer: 'standard' } } } };
    const collated = (prune) =>
      optionsOf(index, phrase('nobl prize', { collate: { query, params: { field: 'title' }, prune } }));
    expect(collated(false).map(({ text }) => text)).toEqual(['nobel prize']);
    expect(collated(true).map((option) => option.collate_match)).toEqual([true, false, false]);
  });

  it.each([
    [{ term: { field: 'title' } }, 'The required text option is missing'],
    [words('x', { max_edits: 3 }), 'maxEdits must be between 1 and 2'],
    [words('x', { field: 'other' }), 'no mapping found for field [other]'],
    [{ text: 'x', completion: { field: 'title' } }, 'is not a completion suggest field'],
    [{ text: 'x', guess: { field: 'title' } }, 'unknown suggester [guess]'],
  ])('refuses %j', (suggestion, reason) => expect(() => optionsOf(index, suggestion)).toThrow(reason));
});

describe('completion', () => {
  const indexOf = (options = {}) => new MemoryIndex({ properties: { name: { type: 'completion', ...options } } });
  const typed = (prefix, options = {}) => ({ prefix, completion: { field: 'name', ...options } });

  it('gives what a scan of all live entries would', () => {
    let seed = 1;
    const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    const entries = Array.from({ length: 900 }, () => ({
      input: Array.from({ length: 1 + random(4) }, () => 'abé'[random(3)]).join(''),
      weight: random(2 ** random(12)),
    }));
    const index = indexOf();
    for (let at = 0; at < 900; at += 300) index.addSegment(entries.slice(at, at + 300).map((name) => ({ name })));
    index.delete(entries.flatMap((_, doc) => (doc % 3 === 0 ? [doc] : [])));
    const live = entries.filter((_, doc) => doc % 3 !== 0);
    live.sort((a, b) => b.weight - a.weight || Number(a.input > b.input) - Number(a.input < b.input));

    for (const prefix of ['a', 'é', 'ab', 'béa', 'abab']) {
      const all = live.filter(({ input }) => input.startsWith(prefix)).map(({ input }) => input);
      expect(textsOf(index, typed(prefix, { size: 20 }))).toEqual(all.slice(0, 20));
      expect(textsOf(index, typed(prefix, { skip_duplicates: true }))).toEqual([...new Set(all)].slice(0, 5));
    }
  });

  it('forgives typing errors, takes patterns, and names a document once', () => {
    const index = indexOf().addSegment([
      { name: ['Nevermind', 'Never Again'] },
      { name: { input: 'Nirvana', weight: 9 } },
    ]);
    expect(textsOf(index, typed('n'))).toEqual(['Nirvana', 'Never Again']);
    expect(textsOf(index, typed('nirw'))).toEqual([]);
    expect(optionsOf(index, typed('nirwa', { fuzzy: true }))).toMatchObject([
      { text: 'Nirvana', _id: '1', _score: 27 },
    ]);
    expect(textsOf(index, { regex: 'n[a-f].*d', completion: { field: 'name' } })).toEqual(['Nevermind']);
  });

  it('drops separators and stop words where the mapping says so', () => {
    const documents = [{ name: 'The Foo Fighters' }];
    const strict = indexOf({ analyzer: 'stop' }).addSegment(documents);
    const loose = indexOf({ analyzer: 'stop', preserve_separators: false }).addSegment(documents);
    expect([textsOf(strict, typed('foo')), textsOf(strict, typed('the foo f'))]).toEqual([[], ['The Foo Fighters']]);
    expect(textsOf(loose, typed('foof'))).toEqual(['The Foo Fighters']);
  });

  it('gives its inputs to a keyword multi-field', () => {
    const index = indexOf({ fields: { raw: { type: 'keyword' } } }).addSegment([
      { name: { input: ['A', 'B'], weight: 2 } },
    ]);
    expect(hitsOf(index, { query: { term: { 'name.raw': 'B' } } })).toHaveLength(1);
  });

  it('filters and boosts by context', () => {
    const contexts = [
      { name: 'kind', type: 'category', path: 'kind' },
      { name: 'place', type: 'geo', precision: '5km', path: 'at' },
    ];
    const index = indexOf({ contexts }).addSegment([
      { name: { input: 'tea', weight: 3 }, kind: 'cafe', at: [4.53, 52.22] },
      { name: { input: 'tapas', weight: 2, contexts: { kind: 'cantina' } } },
    ]);
    const within = (wanted) => textsOf(index, typed('t', { contexts: wanted }));
    expect(within({ kind: 'caf' })).toEqual([]);
    expect(within({ kind: { context: 'ca', prefix: true } })).toEqual(['tea', 'tapas']);
    expect(within({ kind: ['cafe', { context: 'cantina', boost: 2 }] })).toEqual(['tapas', 'tea']);
    expect(within({ place: { lat: 52.25, lon: 4.56 } })).toEqual(['tea']);
    expect(within({ place: { lat: 53, lon: 4.56 } })).toEqual([]);
    expect(() => within({})).toThrow('Missing mandatory contexts');
  });

  it.each([[{ input: 'a', weight: -1 }], [{ input: 'a', weight: 1.5 }], [{ inputs: 'a' }], ['a\0b']])(
    'refuses %j',
    (name) => {
      expect(() => indexOf().addSegment([{ name }])).toThrow('failed to parse field [name]');
    },
  );
});
