import { describe, expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { hitsOf } from '../testing/search.js';
import { Boundaries } from './boundaries.js';

const TALE =
  'The fox slept. A brown dog barked at the moon all night long, and woke the farm. Then the quick brown fox ran past the dog!';
const vectors = { type: 'text', term_vector: 'with_positions_offsets' };
const MAPPING = {
  properties: {
    text: { ...vectors, copy_to: 'all', fields: { english: { ...vectors, analyzer: 'english' } } },
    all: { type: 'text' },
    tag: { type: 'keyword', ignore_above: 5 },
    count: { type: 'long' },
  },
};

function highlightOf(document, query, highlight, settings = Settings.EMPTY) {
  const index = new MemoryIndex(MAPPING, settings).addSegment([document]);
  const [hit] = hitsOf(index, { query: { bool: { should: [query, { match_all: {} }] } }, highlight });
  return JSON.parse(hit.highlight ?? '{}');
}

const fragments = (query, options = {}, text: unknown = TALE) =>
  highlightOf({ text }, query, { pre_tags: '[', post_tags: ']', fields: { text: options } }).text;
const foxAndDog = { match: { text: 'fox dog' } };
const brownFox = { match_phrase: { text: 'brown fox' } };

describe('the unified highlighter', () => {
  it('gives sentences in their order, or the best first', () => {
    const inOrder = ['The [fox] slept.', 'A brown [dog] barked at the moon all night long, and woke the farm.'];
    const last = 'Then the quick brown [fox] ran past the [dog]!';
    expect(fragments(foxAndDog, { fragment_size: 0 })).toEqual([...inOrder, last]);
    expect(fragments(foxAndDog, { fragment_size: 0, order: 'score' })).toEqual([last, ...inOrder]);
    expect(fragments(foxAndDog, { fragment_size: 0, number_of_fragments: 1 })).toEqual([last]);
  });

  it('cuts a long sentence between words', () => {
    expect(fragments({ match: { text: 'moon' } }, { fragment_size: 20 })).toEqual(['brown dog barked at the [moon]']);
  });

  it('marks a phrase only where it matches', () => {
    expect(fragments(brownFox)).toEqual(['Then the quick [brown] [fox] ran past the dog!']);
    const sloppy = (query, slop) => ({ match_phrase: { text: { query, slop } } });
    expect(fragments(sloppy('quick fox', 1))).toEqual(['Then the [quick] brown [fox] ran past the dog!']);
    expect(fragments(sloppy('quick ran', 1))).toBeUndefined();
    expect(fragments(sloppy('moon moon', 3))).toBeUndefined();
  });

  it('keeps values apart', () => {
    expect(fragments(foxAndDog, { number_of_fragments: 0 }, ['a fox', 'a cat', 'a dog'])).toEqual([
      'a [fox]',
      'a [dog]',
    ]);
    expect(fragments(brownFox, {}, ['brown', 'fox'])).toBeUndefined();
  });

  it.each([
    [{ prefix: { text: 'fo' } }],
    [{ wildcard: { text: 'f?x' } }],
    [{ fuzzy: { text: 'fix' } }],
    [{ range: { text: { gt: 'dog', lte: 'fox' } } }],
    [
      {
        function_score: {
          query: { term: { text: 'fox' } },
          functions: [{ filter: { term: { text: 'dog' } }, weight: 2 }],
        },
      },
    ],
    [{ terms: { text: ['fox'] } }],
    [{ query_string: { query: 'text:fox -text:dog' } }],
    [{ bool: { filter: { term: { text: 'fox' } }, must_not: { term: { text: 'dog' } } } }],
  ])('follows %j', (query) => expect(fragments(query, {}, 'fox and dog')).toEqual(['[fox] and dog']));

  it('escapes the text but not the tags', () => {
    const { text } = highlightOf({ text: '<b>fox</b> & "co"' }, foxAndDog, { encoder: 'html', fields: { text: {} } });
    expect(text).toEqual(['&lt;b&gt;<em>fox</em>&lt;&#x2F;b&gt; &amp; &quot;co&quot;']);
  });

  it('falls back on the start of the text', () => {
    expect(fragments({ match: { text: 'cat' } }, { no_match_size: 10 })).toEqual(['The fox slept']);
  });
});

it('cuts plain fragments by size', () => {
  expect(fragments(foxAndDog, { type: 'plain', fragment_size: 40, number_of_fragments: 1 })).toEqual([
    'The [fox] slept. A brown [dog] barked at',
  ]);
});

it('has fvh mark whole phrases, tag by clause, and join fields', () => {
  expect(fragments(brownFox, { type: 'fvh', fragment_size: 20 })).toEqual(['quick [brown fox] ran past']);
  const tags = { type: 'fvh', pre_tags: ['<1>', '<2>'], post_tags: ['.'] };
  expect(fragments(foxAndDog, tags, 'dog fox')).toEqual(['<2>dog. <1>fox.']);
  const query = { multi_match: { query: 'the bark', fields: ['text', 'text.english'] } };
  const joined = { type: 'fvh', matched_fields: ['text', 'text.english'] };
  expect(fragments(query, joined, 'the dog barked')).toEqual(['[the] dog [barked]']);
});

it('chooses fields by pattern, by the query, and by what they indexed', () => {
  const document = { text: 'fox', tag: ['fox', 'foxglove'], count: 1 };
  const query = { prefix: { text: 'fox' } };
  const marked = ['<em>fox</em>'];
  expect(highlightOf(document, query, { fields: { '*': {} } })).toEqual({ text: marked });
  expect(highlightOf(document, query, { require_field_match: false, fields: { '*': {} } })).toEqual({
    text: marked,
    'text.english': marked,
    all: marked,
    tag: marked,
  });
  const fields = [{ tag: { highlight_query: { term: { tag: 'fox' } } } }];
  expect(highlightOf(document, query, { fields })).toEqual({ tag: marked });
});

it('refuses a text beyond the limit, unless the request stops short of it', () => {
  const settings = Settings.decode('{"index.highlight.max_analyzed_offset":"10"}');
  const run = (options) =>
    highlightOf({ all: 'fox and another fox' }, { match: { all: 'fox' } }, { fields: { all: options } }, settings);
  expect(() => run({})).toThrow('has exceeded [10]');
  expect(run({ max_analyzed_offset: -1 })).toEqual(run({ max_analyzed_offset: 2 }));
  expect(run({ max_analyzed_offset: 10 })).toEqual({ all: ['<em>fox</em> and another fox'] });
});

it.each([
  [{ fields: { text: { type: 'fancy' } } }, 'unknown highlighter type [fancy]'],
  [{ fields: { all: { type: 'fvh' } } }, 'should be indexed with term vector'],
  [{ pre_tags: ['<b>'], fields: {} }, 'post_tags are not set'],
  [{ fields: { text: { fragment_sise: 1 } } }, 'did you mean [fragment_size]'],
])('refuses %j', (highlight, reason) => expect(() => highlightOf({}, foxAndDog, highlight)).toThrow(reason));

it.each(['a', '"', '.', ' ', '."', 'a-', '1,'])('finds the boundaries in a long run of %j', (unit) => {
  const text = unit.repeat(500_000);
  for (const kind of ['sentence', 'word'] as const)
    expect(new Boundaries(text, kind).after(text.length - 1)).toBe(text.length);
});
