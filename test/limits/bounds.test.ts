// The table of limits in docs/settings.md, on a node with little memory.
import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';
import { countSearchable, flood } from '../overload/flood.js';

const MB = 1 << 20;
const JSON_TYPE = { 'content-type': 'application/json' };
let node, http;

beforeAll(async () => {
  node = await startNodeProcess({ 'node.memory.size': '400mb', 'network.breaker.inflight_requests.limit': '4mb' });
  http = node.http;
  await http.ok('POST', '/stars/_bulk?refresh', [
    { index: {} },
    { n: 0, text: 'a', at: '2024-01-01' },
    { index: {} },
    { n: 1e6 },
  ]);
});
afterAll(() => node?.dispose());

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const nest = (depth, wrap, core) => times(depth, () => 0).reduce(wrap, core);
const fields = (count) => Object.fromEntries(times(count, (i) => [`f${i}`, i]));

/** Declares a body, and sends only its first bytes. */
function beginUpload(declaredBytes, sentBytes) {
  const upload = request(`${node.url}/stars/_doc`, {
    method: 'POST',
    headers: { ...JSON_TYPE, 'content-length': declaredBytes },
  });
  onTestFinished(() => void upload.destroy());
  upload.on('error', () => {}).write(Buffer.alloc(sentBytes, ' '));
  return upload;
}

it('refuses a head of more than 16 KB', async () => {
  expect((await http.request('GET', `/stars/_search?q=${'a'.repeat(16 << 10)}`)).status).toBe(431);
});

describe('a body', () => {
  it('that is declared longer than 100 MB is refused before it is sent', async () => {
    const response = await new Promise((resolve) => beginUpload(100 * MB + 1, 1).on('response', resolve));
    expect(response).toMatchObject({ statusCode: 413 });
  });

  it('that inflates to more than 100 MB is refused', async () => {
    const body = Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(MB, ' '))));
    const headers = { ...JSON_TYPE, 'content-encoding': 'gzip' };
    const response = await fetch(`${node.url}/stars/_bulk`, { method: 'POST', headers, body });
    expect(await response.json()).toMatchObject({ status: 413, error: { type: 'content_too_long_exception' } });
  });

  it.each([
    ['values', () => `{"a":[${'{},'.repeat(2 * MB)}{}]}`],
    ['words', () => `{"a":"${'a '.repeat(3 * MB)}"}`],
  ])('whose %s would not fit in memory is refused unparsed', async (_, bodyOf) => {
    const reply = await http.request('POST', '/stars/_doc', bodyOf());
    expect(reply).toMatchObject({ status: 429, body: { error: { type: 'circuit_breaking_exception' } } });
  });
});

describe('beyond its bound', () => {
  const search = (body) => ['/stars/_search', body];
  const term = (n) => ({ term: { n } });
  it.each([
    ['JSON nesting', ...search(`{"query":${'['.repeat(100_000)}${']'.repeat(100_000)}}`), 'deeper than [1000]'],
    ['object nesting', '/stars/_doc', nest(21, (a) => ({ a }), 1), 'depth [20]'],
    ['query nesting', ...search({ query: nest(31, (must) => ({ bool: { must } }), term(0)) }), 'deeper than [30]'],
    [
      'aggregation nesting',
      ...search(nest(102, (inner) => ({ aggs: { a: { filter: term(0), ...inner } } }), {})),
      '[100]',
    ],
    ['query string nesting', ...search({ query: { query_string: { query: '('.repeat(5000) } } }), '[100]'],
    ['script nesting', ...search({ query: { script: { script: '('.repeat(5000) } } }), '[200]'],
    ['fields', '/stars/_doc', fields(1001), 'total fields [1000]'],
    ['clauses', ...search({ query: { bool: { should: times(1025, term) } } }), '1024'],
    [
      'clauses in all',
      ...search({
        query: { bool: { filter: Array(65).fill({ bool: { filter: Array(1024).fill({ match_all: {} }) } }) } },
      }),
      '[65536]',
    ],
    ['documents', '/stars/_mget', { ids: times(65_537, String) }, '[65536]'],
    ['date math', ...search({ query: { range: { at: { gt: `now${'+1d'.repeat(334)}` } } } }), '[1000]'],
    ['words', ...search({ query: { match: { text: times(1025, (i) => `w${i}`).join(' ') } } }), '1024'],
    ['terms', ...search({ query: { terms: { n: times(65_537, (i) => i) } } }), '[65536]'],
    ['hits', ...search({ size: 10_001 }), '[10000]'],
    ['buckets', ...search({ aggs: { a: { histogram: { field: 'n', interval: 0.001 } } } }), 'too many buckets'],
    ['searches', '/stars/_msearch', '{}\n{}\n'.repeat(10_002), '[10000]'],
    ['tokens', '/_analyze', { text: 'a '.repeat(10_001) }, '[10000]'],
  ])('%s gives a 400 that names it', async (_, path, body, named) => {
    const reply = await http.request('POST', path, body);
    expect(JSON.stringify(reply.body.error)).toContain(named);
    expect(reply.status).toBe(400);
  });

  it.each([
    ['scroll', '/stars/_search?scroll=1m'],
    ['pit', '/stars/_pit?keep_alive=1m'],
  ])('an open %s context gives a 429', async (kind, path) => {
    await http.ok('PUT', '/_cluster/settings', { transient: { [`search.max_open_${kind}_context`]: 1 } });
    await http.ok('POST', path);
    expect((await http.request('POST', path)).status).toBe(429);
  });
});

describe('a reply that would not fit in memory', () => {
  const ids = times(24, String);
  beforeAll(async () => {
    await http.ok('PUT', '/large', { mappings: { enabled: false } });
    await http.ok(
      'POST',
      '/large/_bulk?refresh',
      ids.flatMap((_id) => [{ index: { _id } }, { a: 'a'.repeat(MB) }]),
    );
  });

  it('is refused for a search', async () => {
    const reply = await http.request('GET', '/large/_search?size=24');
    expect(reply.status).toBe(429);
    expect(reply.body.error.root_cause[0].reason).toContain('ask for fewer documents');
  });

  it('is refused for a multi-get', async () => {
    const { docs } = await http.ok('POST', '/large/_mget', { ids: times(5000, () => '0') });
    expect(docs[0].error.type).toBe('circuit_breaking_exception');
  });

  it('is cut short for a multi-search', async () => {
    const path = '/large/_msearch?max_concurrent_searches=1&filter_path=responses.status';
    const { responses } = await http.ok('POST', path, '{}\n{"size":8}\n'.repeat(9));
    expect(responses.map(({ status }) => status)).toEqual([...Array(7).fill(200), 429, 429]);
  });
});

describe('under overload', () => {
  it('large requests get a 429 until there is room, and small ones are served', async () => {
    const uploads = [];
    const write = async () => (await http.request('POST', '/large/_doc', { a: 'a'.repeat(MB / 4) })).status;
    await eventually(async () => {
      // If the write comes first, it is the upload that is refused.
      uploads.push(beginUpload(8 * MB, 4 * MB));
      await http.ok('GET', '/stars/_count');
      expect(await write()).toBe(429);
    });
    await http.ok('POST', '/stars/_search', { size: 1 });
    for (const upload of uploads) upload.destroy();
    await eventually(async () => expect(await write()).toBe(201));
  });

  it('eight clients get only 200s and 429s, and every 200 is searchable', async () => {
    const goesOn = ({ accepted, refused }) => accepted < 4 || refused === 0;
    const tally = await flood(http, { index: 'flood', clients: 8, bulkBytes: MB / 2, isGzipped: false, goesOn });
    expect(tally.faults).toEqual([]);
    expect(await countSearchable(http, 'flood')).toBe(tally.documents);
  });
});
