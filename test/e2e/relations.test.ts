import { afterAll, beforeAll, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

let node;
let http;

const properties = {
  n: { type: 'long' },
  link: { type: 'join', relations: { question: ['answer', 'comment'], answer: 'vote' } },
  parts: { type: 'nested', properties: { size: { type: 'long' }, at: { type: 'geo_point' } } },
};
const ALL = { match_all: {} };

const put = (id, routing, body) => http.ok('PUT', `/forum/_doc/${id}?routing=${routing}&refresh`, body);
const search = (body, params = '') => http.ok('POST', `/forum/_search${params}`, body);
const idsOf = async (query, sort = 'n') => (await search({ query, sort })).hits.hits.map(({ _id }) => _id).join(' ');
const child = (name, parent, n) => ({ n, link: { name, parent } });

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  const settings = { number_of_shards: 3, 'mapping.nested_objects.limit': 3, 'mapping.nested_fields.limit': 1 };
  await http.ok('PUT', '/forum', { settings, mappings: { properties } });
  // A child may come before its parent, and each lies in a segment of its own.
  await put('a1', 'q1', child('answer', 'q1', 10));
  for (const n of [1, 2, 3]) {
    await put(`q${n}`, `q${n}`, {
      n,
      link: 'question',
      parts: [
        { size: n, at: [0, n] },
        { size: 10 - n, at: [0, 5 - n] },
      ],
    });
  }
  await put('a2', 'q1', child('answer', 'q1', 20));
  await put('a3', 'q2', child('answer', 'q2', 30));
  await put('c1', 'q3', child('comment', 'q3', 40));
  await put('v1', 'q1', child('vote', 'a2', 50));
});
afterAll(() => node?.dispose());

it('joins parents and children', async () => {
  expect(await idsOf({ has_child: { type: 'answer', query: ALL } })).toBe('q1 q2');
  expect(await idsOf({ has_child: { type: 'answer', query: ALL, min_children: 2 } })).toBe('q1');
  expect(await idsOf({ has_child: { type: 'answer', query: ALL, max_children: 1 } })).toBe('q2');
  expect(await idsOf({ has_parent: { parent_type: 'question', query: { range: { n: { gt: 1 } } } } })).toBe('a3 c1');
  expect(await idsOf({ parent_id: { type: 'answer', id: 'q1' } })).toBe('a1 a2');
  const scored = await search({ query: { has_child: { type: 'answer', query: ALL, score_mode: 'sum', boost: 3 } } });
  expect(scored.hits.hits.map(({ _score }) => _score)).toEqual([6, 3]);
});

it('gives inner hits through several levels', async () => {
  const votes = { has_child: { type: 'vote', query: ALL, inner_hits: { _source: ['n'] } } };
  const query = { has_child: { type: 'answer', query: votes, inner_hits: {} } };
  const { hits } = await search({ query }, '?rest_total_hits_as_int=true');
  const vote = { hits: { total: 1, hits: [{ _id: 'v1', _routing: 'q1', _source: { n: 50 } }] } };
  expect(hits.hits).toMatchObject([
    { _id: 'q1', inner_hits: { answer: { hits: { total: 1, hits: [{ _id: 'a2', inner_hits: { vote } }] } } } },
  ]);
});

it('gives no inner hits for what is excluded', async () => {
  const answered = { has_child: { type: 'answer', query: ALL, inner_hits: {} } };
  const { hits } = await search({ query: { bool: { filter: { term: { link: 'question' } }, must_not: answered } } });
  expect(hits.hits.map((hit) => [hit._id, hit.inner_hits])).toEqual([['q3', undefined]]);
});

it('aggregates relatives, and merges top hits across shards', async () => {
  const top = { top_hits: { from: 1, size: 2, sort: { n: 'desc' } } };
  const answers = { children: { type: 'answer' }, aggs: { top, asked: { parent: { type: 'answer' } } } };
  const { aggregations } = await search({ size: 0, aggs: { answers } });
  expect(aggregations.answers).toMatchObject({
    doc_count: 3,
    asked: { doc_count: 2 },
    top: { hits: { total: { value: 3 }, max_score: null, hits: [{ _id: 'a2', sort: [20] }, { _id: 'a1' }] } },
  });
});

it('sorts by nested distances and scripts', async () => {
  const [questions, nested] = [{ term: { link: 'question' } }, { path: 'parts' }];
  expect(await idsOf(questions, { _geo_distance: { 'parts.at': [0, 4.1], nested, mode: 'max' } })).toMatch(/ q1$/);
  const script = { type: 'number', script: "doc['parts.size'].value", order: 'desc', mode: 'min', nested };
  expect(await idsOf(questions, { _script: script })).toBe('q3 q2 q1');
});

it.each([
  ['/_doc/x', child('answer', 'q1', 0), '[routing] is missing'],
  ['/_doc/x?routing=q1', { link: 'answer' }, '[parent] is missing'],
  ['/_doc/x', { link: 'remark' }, 'unknown join name [remark]'],
  ['/_doc/x', { parts: [{}, {}, {}, {}] }, 'exceeded the allowed limit of [3]'],
  ['/_doc/x', { parts: [{ size: 1 }, { size: 'big' }] }, 'failed to parse field [parts.size]'],
  ['/_mapping', { properties: { more: { type: 'nested' } } }, 'Limit of nested fields [1]'],
  ['/_mapping', { properties: { parts: { type: 'object' } } }, 'from nested to non-nested'],
  ['/_mapping', { properties: { link: { type: 'join', relations: { question: 'answer' } } } }, 'cannot remove'],
  ['/_mapping', { properties: { all: { type: 'text', copy_to: 'parts.all' } } }, 'Illegal combination'],
  ['/_search', { query: { nested: { path: 'none', query: ALL } } }, 'failed to find nested object'],
  ['/_search', { query: { has_child: { type: 'question', query: ALL } } }, "doesn't hold [question] as a child"],
  ['/_search', { aggs: { top: { top_hits: { size: 101 } } } }, 'index.max_inner_result_window'],
])('refuses %s %j', async (path, body, reason) => {
  const reply = await http.request('POST', `/forum${path}`, body);
  expect([reply.status, JSON.stringify(reply.body)]).toEqual([400, expect.stringContaining(reason)]);
});

it('follows updates and deletes, before and after a merge', async () => {
  await http.ok('POST', '/forum/_update/q1', { doc: { parts: [{ size: 8 }] } });
  await http.ok('DELETE', '/forum/_doc/q3');
  await http.ok('DELETE', '/forum/_doc/a3?routing=q2');
  await http.ok('POST', '/forum/_refresh');
  const check = async () => {
    expect(await idsOf({ nested: { path: 'parts', query: { terms: { 'parts.size': [1, 3, 9] } } } })).toBe('');
    expect(await idsOf({ nested: { path: 'parts', query: { term: { 'parts.size': 8 } } } })).toBe('q1 q2');
    expect(await idsOf({ has_child: { type: 'answer', query: ALL } })).toBe('q1');
    expect(await idsOf({ has_parent: { parent_type: 'question', query: ALL } })).toBe('a1 a2');
    const reply = await search({ size: 0, aggs: { parts: { nested: { path: 'parts' } } } });
    expect([reply.hits.total.value, reply.aggregations.parts.doc_count]).toEqual([6, 3]);
  };
  await check();
  await http.ok('POST', '/forum/_forcemerge?max_num_segments=1');
  await http.ok('POST', '/forum/_refresh');
  await check();
});
