import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';
import stars from './stars.json';

let node;
let http;

// The same documents lie in one shard as `stars`, and in three as `spread`.
beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  for (const [name, number_of_shards] of Object.entries({ stars: 1, spread: 3 })) {
    await http.ok('PUT', `/${name}`, {
      settings: { number_of_shards, max_result_window: 50 },
      mappings: stars.mappings,
    });
    const lines = stars.documents.flatMap((document, _id) => [{ index: { _id } }, document]);
    expect(await http.ok('POST', `/${name}/_bulk?refresh`, lines)).toMatchObject({ errors: false });
  }
});
afterAll(() => node?.dispose());

const hitsOf = async (body, index = 'spread') => (await http.ok('POST', `/${index}/_search`, body)).hits;
const idsOf = async (body) => (await hitsOf(body)).hits.map(({ _id }) => _id).join(' ');
const textOf = async (path) => (await fetch(node.url + path)).text();

describe('a query', () => {
  // The scores are those of OpenSearch 3.5 with LegacyBM25, and with `use_similarity` on the keyword.
  it.each([
    [{ match: { text: 'red' } }, '1 0.45207185, 0 0.41795325, 2 0.38192275, 3 0.13801569'],
    [{ match: { text: 'RED dwarf' } }, '1 1.2990663, 2 1.0974871, 0 0.41795325, 3 0.39659965'],
    [{ match: { text: { query: 'red giant', operator: 'and', boost: 2 } } }, '0 2.4020474, 2 2.1949742, 3 0.7931993'],
    [{ match_phrase: { text: 'red dwarf' } }, '1 1.2990665'],
    [{ term: { kind: 'giant' } }, '0 0.7549127, 2 0.7549127'],
    [{ term: { seen: true } }, '0 0.9808291'],
    [{ match: { seen: 'false' } }, '1 0.4700036, 2 0.4700036'],
    [
      {
        bool: {
          must: { match: { text: 'dwarf' } },
          should: { range: { size: { gt: 50 } } },
          filter: { exists: { field: 'day' } },
          must_not: { ids: { values: ['2'] } },
        },
      },
      '1 1.8469945, 3 1.258584',
    ],
  ])('%j scores as in Elasticsearch', async (query, expected) => {
    const { hits, max_score } = await hitsOf({ query }, 'stars');
    expect(hits.map(({ _id, _score }) => `${_id} ${_score}`).join(', ')).toBe(expected);
    expect(max_score).toBe(hits[0]._score);
  });

  it.each([
    [{ match_all: {} }, '0 1 2 3 4'],
    [{ match: { text: { query: 'red white dwarf', minimum_should_match: '-1' } } }, '1 2 3'],
    [{ match: { absent: 'red' } }, ''],
    [{ term: { text: 'Red' } }, ''],
    [{ term: { size: '9007199254740993' } }, '3'],
    [{ term: { glow: 0.1 } }, '0'],
    [{ term: { host: '10.0.0.0/16' } }, '0 1'],
    [{ terms: { size: [1, 7, '9007199254740992'] } }, '1 2 4'],
    [{ terms: { seen: [true, 'false'] } }, '0 1 2'],
    [{ range: { size: { gt: 1, lt: 90 } } }, '0 2'],
    [{ range: { size: { gt: '9007199254740992' } } }, '3'],
    [{ range: { day: { gte: '2024-01-31||+1M/M', lte: '2024-02-29' } } }, '1 2'],
    [{ range: { day: { gte: '01/03/2024', format: 'dd/MM/yyyy', time_zone: '+02:00' } } }, '2 3'],
    [{ range: { kind: { gt: 'dwarf' } } }, '0 2'],
    [{ prefix: { text: 'st' } }, '3 4'],
    [{ exists: { field: 'place' } }, '4'],
    [{ ids: { values: ['4', '1', '9'] } }, '1 4'],
    [{ bool: { must_not: { term: { kind: 'dwarf' } } } }, '0 4'],
  ])('%j finds and counts "%s"', async (query, ids) => {
    expect(await idsOf({ query, sort: '_id' })).toBe(ids);
    expect((await http.ok('POST', '/spread/_count', { query })).count).toBe(ids.match(/\d/g)?.length ?? 0);
  });
});

describe('hits', () => {
  it.each([
    ['size', '1 2 0 4 3'],
    [{ size: 'desc' }, '3 4 1 0 2'],
    [{ size: { order: 'desc', mode: 'min' } }, '3 4 0 2 1'],
    [[{ kind: 'desc' }, { day: 'desc' }], '2 0 3 1 4'],
    [[{ glow: { missing: '_first' } }, 'size'], '2 4 3 0 1'],
    [['host', 'size'], '2 0 1 4 3'],
    [[{ absent: { unmapped_type: 'long' } }, 'day'], '0 1 2 3 4'],
  ])('of several shards are sorted by %j, page by page', async (sort, ids) => {
    expect([await idsOf({ sort, size: 2 }), await idsOf({ sort, from: 2 })].join(' ')).toBe(ids);
  });

  it('show their sort values exactly', async () => {
    expect(await textOf('/spread/_search?sort=size:desc,kind,day,glow&size=1&filter_path=hits.hits.sort')).toBe(
      '{"hits":{"hits":[{"sort":[9007199254740993,"dwarf",1709251200000,-1.0]}]}}',
    );
  });

  it('of several indices are merged by score, and leave no search open', async () => {
    const { _shards, hits } = await http.ok('POST', '/s*/_search', { query: { match: { text: 'red' } } });
    const scores = hits.hits.map(({ _score }) => _score);
    expect(_shards).toEqual({ total: 4, successful: 4, skipped: 0, failed: 0 });
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(new Set(hits.hits.map(({ _index, _id }) => _index + _id)).size).toBe(8);
    expect((await http.ok('GET', '/_stats/search'))._all.total.search.open_contexts).toBe(0);
  });

  it.each([
    [true, { value: 5, relation: 'eq' }],
    [5, { value: 5, relation: 'eq' }],
    [4, { value: 4, relation: 'gte' }],
    [false, undefined],
  ])('are counted as track_total_hits %s says', async (track_total_hits, total) => {
    expect((await hitsOf({ track_total_hits, size: 1 })).total).toEqual(total);
  });

  it.each([
    [false, undefined],
    ['place.*', { place: { cluster: 'M45', arm: 'Orion' } }],
    [
      { includes: ['text', 'place'], excludes: ['*.arm'] },
      { text: 'Blue straggler', place: { cluster: 'M45' } },
    ],
  ])('carry the source that %j selects', async (_source, expected) => {
    expect((await hitsOf({ query: { ids: { values: ['4'] } }, _source })).hits[0]._source).toEqual(expected);
  });
});

it('nests aggregations across shards', async () => {
  const months = {
    date_histogram: { field: 'day', calendar_interval: 'month' },
    aggs: { glow: { stats: { field: 'glow' } } },
  };
  const aggs = {
    kinds: { terms: { field: 'kind' }, aggs: { months } },
    glows: { histogram: { field: 'glow', interval: 2 } },
  };
  const { aggregations } = await http.ok('POST', '/spread/_search', { size: 0, aggs });
  const dwarfMonths = [
    { key_as_string: '2024-02-01T00:00:00.000Z', doc_count: 2, glow: { count: 1, min: 2.5, max: 2.5, avg: 2.5 } },
    { key_as_string: '2024-03-01T00:00:00.000Z', doc_count: 1, glow: { sum: -1 } },
  ];
  expect(aggregations).toMatchObject({
    kinds: {
      buckets: [
        { key: 'dwarf', doc_count: 3, months: { buckets: dwarfMonths } },
        { key: 'giant', doc_count: 2 },
      ],
    },
    glows: { buckets: [-2, 0, 2].map((key) => ({ key, doc_count: 1 })) },
  });
});

describe('an error', () => {
  it('leads with its root cause, and names the shards that failed', async () => {
    const cause = { type: 'query_shard_exception', reason: 'No mapping found for [absent] in order to sort on' };
    const error = { type: 'search_phase_execution_exception', reason: 'all shards failed', phase: 'query' };
    expect(await http.request('GET', '/spread/_search?sort=absent')).toMatchObject({
      status: 400,
      body: {
        status: 400,
        error: { ...error, root_cause: [cause], failed_shards: [{ index: 'spread', reason: cause }] },
      },
    });
  });

  it('of one index leaves the hits of another', async () => {
    await http.ok('PUT', '/bare');
    const { _shards, hits } = await http.ok('GET', '/bare,stars/_search?sort=size');
    expect([_shards, hits.total.value]).toMatchObject([{ total: 2, failed: 1, failures: [{ index: 'bare' }] }, 5]);
  });

  it.each([
    ['absent/_search', {}, '404 index_not_found_exception: no such index [absent]'],
    [
      'stars/_search?sise=1',
      {},
      '400 illegal_argument_exception: request [/stars/_search] contains unrecognized parameter: [sise]',
    ],
    ['stars/_search', '{"query":', '400 json_parse_exception'],
    ['stars/_search', { qeury: {} }, '400 parsing_exception: [search] unknown field [qeury]'],
    ['stars/_search', { query: { mach: {} } }, '400 parsing_exception: unknown query [mach]'],
    ['absent*/_search', { query: { mach: {} } }, '400 parsing_exception: unknown query [mach]'],
    [
      'stars/_search',
      { query: { range: { size: { over: 1 } } } },
      '400 parsing_exception: [range] unknown field [over]',
    ],
    [
      'stars/_search',
      { query: { term: { size: 'big' } } },
      '400 query_shard_exception: failed to create query: For input string: "big"',
    ],
    ['stars/_search', { sort: 'text' }, '400 illegal_argument_exception: Text fields are not optimised'],
    ['stars/_search', { size: -1 }, '400 illegal_argument_exception: [size] parameter cannot be negative'],
    ['spread/_search', { from: 41 }, '400 illegal_argument_exception: Result window is too large'],
    ['stars/_search?rest_total_hits_as_int&track_total_hits=-2', {}, 'must be positive or equals to -1, got -2'],
    ['stars/_count', { size: 1 }, '400 parsing_exception: request does not support [size]'],
  ])('names what is wrong with %s %j', async (path, request, expected) => {
    const { status, body } = await http.request('POST', `/${path}`, request);
    const [{ type, reason }] = body.error.root_cause;
    expect(`${status} ${type}: ${reason}`).toContain(expected);
  });

  it('is not raised by a good query on no index', async () => {
    const query = {
      bool: { must: { match_phrase: { text: 'a b' } }, filter: [{ terms: { _id: ['1'] } }, { term: { _id: '1' } }] },
    };
    expect(await hitsOf({ query }, 'absent*')).toMatchObject({ total: { value: 0 }, hits: [] });
  });
});

it('profiles each shard afresh, and changes no answer', async () => {
  const should = [{ match: { text: 'red' } }, { span_first: { match: { span_term: { text: 'red' } }, end: 9 } }];
  const aggs = { kinds: { terms: { field: 'kind' }, aggs: { seen: { value_count: { field: 'seen' } } } } };
  const body = { query: { bool: { should } }, aggs };
  const ask = (more) => http.ok('POST', '/spread/_search?request_cache=true', { ...body, ...more });
  const { profile, hits, aggregations } = await ask({ profile: true });
  expect(await ask({})).toMatchObject({ hits, aggregations });
  expect(profile.shards.map(({ id }) => /^\[.+\]\[spread\]\[(\d)\]$/.exec(id)[1])).toEqual(['0', '1', '2']);

  const shard = profile.shards.find(({ searches }) => searches[0].query[0].breakdown.score_count > 0);
  const [root] = shard.searches[0].query;
  expect(root).toMatchObject({ type: 'bool', children: [{ description: 'text:red' }, { type: 'span_first' }] });
  expect(root.time_in_nanos).toBeGreaterThan(root.children[0].time_in_nanos);
  expect(shard.aggregations).toMatchObject([
    { type: 'terms', description: 'kinds', children: [{ description: 'seen' }] },
  ]);
  expect((await ask({ profile: true })).profile).not.toEqual(profile);
});
