import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aggregate } from '../aggregation/testing/aggregate.js';
import { BatchAnalyzer } from '../indexing/batch-analyzer.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { hitsOf, scoreExhaustively } from '../testing/search.js';

const long = { type: 'long' };
const keyword = { type: 'keyword' };
const votes = { type: 'nested', properties: { n: long } };
const properties = { id: long, comments: { type: 'nested', properties: { n: long, tag: keyword, votes } } };

const sum = (values) => values.reduce((a, b) => a + b, 0);
const COMBINE = {
  sum,
  avg: (all) => sum(all) / all.length,
  min: (all) => Math.min(...all),
  max: (all) => Math.max(...all),
};
const nested = (path, query, options = {}) => ({ nested: { path, query, ...options } });
const atLeast = (field, gte, boost = 1) => ({ range: { [field]: { gte, boost } } });

/** Some have more nested documents than a window holds. */
function samplePosts() {
  const vote = fc.record({ n: fc.nat(9) });
  const comment = fc.record({
    n: fc.nat(99),
    tag: fc.constantFrom('a', 'b', 'c'),
    votes: fc.array(vote, { maxLength: 3 }),
  });
  const posts = fc.sample(fc.array(comment, { maxLength: 6 }), { seed: 4, numRuns: 1500 });
  for (const at of [300, 901]) posts[at] = fc.sample(comment, { seed: at, numRuns: 3500 });
  return posts.map((comments, id) => ({ id, comments }));
}

function indexOf(posts, isDeleted) {
  const index = new MemoryIndex({ properties }).addSegment(posts.slice(0, 1000)).addSegment(posts.slice(1000));
  const docs = posts.flatMap((post) => [
    post,
    ...post.comments.flatMap((each) => [each, ...each.votes]).map(() => post),
  ]);
  return index.delete([...docs.keys()].filter((doc) => isDeleted(docs[doc])));
}

describe.each(['with deletions', 'merged'])('nested documents, %s', (state) => {
  const isDeleted = ({ id }) => id % 7 === 3;
  const all = samplePosts();
  const posts = all.filter((post) => !isDeleted(post));
  const index = state === 'merged' ? indexOf(all, isDeleted).mergeAll() : indexOf(all, isDeleted);
  const run = (body) => hitsOf(index, { size: 2000, _source: false, ...body });

  it.each(Object.keys(COMBINE))('scores by %s', (mode) => {
    const query = nested(
      'comments',
      { bool: { should: [atLeast('comments.n', 60), atLeast('comments.n', 80, 2)] } },
      { score_mode: mode },
    );
    const expected = posts
      .map(({ id, comments }) => [id, comments.filter(({ n }) => n >= 60).map(({ n }) => (n >= 80 ? 3 : 1))])
      .filter(([, scores]) => scores.length > 0)
      .map(([id, scores]) => [id, Math.fround(COMBINE[mode](scores))])
      .sort((a, b) => b[1] - a[1]);
    expect(run({ query }).map(({ id, score }) => [Number(id), score])).toEqual(expected);
  });

  it('keeps the conditions of each level together', () => {
    const query = nested('comments', {
      bool: {
        filter: { term: { 'comments.tag': 'a' } },
        must_not: nested('comments.votes', atLeast('comments.votes.n', 3)),
      },
    });
    const expected = posts.filter(({ comments }) =>
      comments.some(({ tag, votes }) => tag === 'a' && votes.every(({ n }) => n < 3)),
    );
    expect(run({ query }).map(({ id }) => Number(id))).toEqual(expected.map(({ id }) => id));
  });

  it('skips no hit that could be among the best', () => {
    const query = {
      bool: { should: [atLeast('id', 1200, 2), nested('comments.votes', { match_all: {} }, { score_mode: 'sum' })] },
    };
    const best = scoreExhaustively(index, query).slice(0, 5);
    expect(run({ query, size: 5, track_total_hits: false }).map(({ score }) => score)).toEqual(
      best.map(({ score }) => score),
    );
  });

  it('sorts by the values that pass the filter of each level', () => {
    const inner = { path: 'comments.votes', filter: atLeast('comments.votes.n', 2) };
    const how = {
      mode: 'sum',
      order: 'desc',
      missing: -1,
      nested: { path: 'comments', filter: atLeast('comments.n', 50), nested: inner },
    };
    const valueOf = ({ comments }) =>
      sum(comments.filter(({ n }) => n >= 50).flatMap(({ votes }) => votes.map(({ n }) => n).filter((n) => n >= 2))) ||
      -1;
    const expected = posts.map((post) => [post.id, valueOf(post)]).sort((a, b) => b[1] - a[1]);
    const hits = run({ sort: { 'comments.votes.n': how } });
    expect(hits.map(({ id, sort }) => [Number(id), Number(sort[0].integer)])).toEqual(expected);
  });

  it('finds each inner hit in the source', () => {
    const options = { inner_hits: { name: 'last', size: 1, sort: { _doc: 'desc' } } };
    for (const { id, innerHits } of run({ query: nested('comments.votes', atLeast('comments.votes.n', 9), options) })) {
      const { comments } = all[id];
      const offset = comments.findLastIndex(({ votes }) => votes.some(({ n }) => n === 9));
      const inner = { field: 'votes', offset: comments[offset].votes.findLastIndex(({ n }) => n === 9) };
      expect(JSON.parse(innerHits).last.hits).toMatchObject({
        total: { value: comments.flatMap(({ votes }) => votes).filter(({ n }) => n === 9).length },
        hits: [{ _id: id, _nested: { field: 'comments', offset, _nested: inner }, _source: { n: 9 } }],
      });
    }
  });

  it('aggregates down and up again', () => {
    const below = {
      posts: { reverse_nested: {}, aggs: { ids: { sum: { field: 'id' } } } },
      votes: { nested: { path: 'comments.votes' }, aggs: { voted: { reverse_nested: { path: 'comments' } } } },
      top: { top_hits: { size: 1, sort: { 'comments.n': 'desc' }, _source: 'comments.n' } },
    };
    const tags = { terms: { field: 'comments.tag', order: { _key: 'asc' } }, aggs: below };
    const reply = JSON.parse(aggregate([index], { comments: { nested: { path: 'comments' }, aggs: { tags } } }));
    const expected = ['a', 'b', 'c'].map((key) => {
      const comments = posts.flatMap((post) => post.comments).filter(({ tag }) => tag === key);
      const ids = posts.filter((post) => post.comments.some(({ tag }) => tag === key)).map(({ id }) => id);
      const counts = comments.map(({ votes }) => votes.length);
      return {
        key,
        doc_count: comments.length,
        posts: { doc_count: ids.length, ids: { value: sum(ids) } },
        votes: { doc_count: sum(counts), voted: { doc_count: counts.filter(Boolean).length } },
        top: { hits: { total: { value: comments.length }, hits: [{ _source: { n: 99 }, sort: [99] }] } },
      };
    });
    expect(reply.comments.tags.buckets).toMatchObject(expected);
  });
});

describe('a nested mapping', () => {
  const mappingOf = (outer, inner, field = keyword) => ({
    properties: {
      a: { type: 'nested', ...outer, properties: { b: { type: 'nested', ...inner, properties: { k: field } } } },
    },
  });
  const [inParent, inRoot] = [{ include_in_parent: true }, { include_in_root: true }];

  it.each([
    [{}, {}, 0, 0],
    [{}, inParent, 0, 1],
    [{}, inRoot, 1, 0],
    [inParent, {}, 0, 0],
    [inParent, inParent, 1, 1],
    [inRoot, inParent, 1, 1],
  ])('with %j around %j gives a value to the root %i and the parent %i times', (outer, inner, root, parent) => {
    const index = new MemoryIndex(mappingOf(outer, inner)).addSegment([{ a: { b: { k: 'x' } } }]);
    const query = { term: { 'a.b.k': 'x' } };
    expect([query, nested('a', query)].map((query) => hitsOf(index, { query }).length)).toEqual([root, parent]);
  });

  it('refuses only the document that would add one nested field too many', () => {
    const { mapping } = new MemoryIndex({
      dynamic_templates: [{ all: { match_mapping_type: 'object', mapping: { type: 'nested' } } }],
    });
    const batch = new BatchAnalyzer(mapping);
    const add = (name) => batch.add(name, undefined, Buffer.from(JSON.stringify({ [name]: {} })));
    for (let i = 0; i < 50; i++) add(`n${i}`);
    expect(() => add('more')).toThrow('Limit of nested fields [50]');
    expect(Object.keys(batch.newFields().properties)).toHaveLength(50);
  });

  it('copies to the document that holds the target', () => {
    const index = new MemoryIndex(mappingOf({}, {}, { ...keyword, copy_to: ['all', 'a.all'] })).addSegment([
      { a: { b: { k: 'x' } } },
    ]);
    const queries = [{ term: { all: 'x' } }, nested('a', { term: { 'a.all': 'x' } }), { term: { 'a.all': 'x' } }];
    expect(queries.map((query) => hitsOf(index, { query }).length)).toEqual([1, 1, 0]);
  });

  it('counts offsets past nulls and through dotted keys, and keeps stored fields apart', () => {
    const index = new MemoryIndex(mappingOf({}, {}, { ...keyword, store: true }));
    index.addSegment([{ a: [null, { b: [{ k: 'x' }, null], 'b.k': 'y' }] }]);
    const innerHits = { stored_fields: ['*'], _source: true };
    const [hit] = hitsOf(index, {
      stored_fields: ['*'],
      query: nested('a.b', { term: { 'a.b.k': 'y' } }, { inner_hits: innerHits }),
    });
    expect(hit.fields).toBeUndefined();
    expect(JSON.parse(hit.innerHits)['a.b'].hits.hits).toMatchObject([
      { _nested: { offset: 0, _nested: { offset: 1 } }, _source: { k: 'y' }, fields: { 'a.b.k': ['y'] } },
    ]);
  });
});
