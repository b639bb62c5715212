import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { basic, HttpClient } from '../harness/http-client.js';
import { ONE_PROCESS_PER_ROLE, startCluster } from '../harness/process-cluster.js';

const PIPELINE = 'a "quoted\\ name';
const PASSWORD = 'seven sisters';
const ADMIN = { authorization: basic('elastic', PASSWORD) };
const LEVELS = { trace: 10, debug: 20, info: 30, warn: 40 };

let cluster;

const as = (opaqueId) => new HttpClient(cluster.http.url, { ...ADMIN, 'x-opaque-id': opaqueId });

function logOf(node, opaqueId) {
  const lines = cluster.node(node).output.split('\n').slice(0, -1);
  return lines.filter((line) => line.includes(`"opaqueId":"${opaqueId}"`)).map((line) => JSON.parse(line));
}

/** The data node logs a call after any slow line of it. */
async function slowLinesOf(opaqueId, lastMethod) {
  await eventually(() => expect(logOf('data', opaqueId).at(-1).path).toContain(lastMethod));
  return logOf('data', opaqueId).filter((line) => line.slowlog);
}

/** The sum of the samples of a metric that have all the given labels. */
function sumOf(text, name, ...labels) {
  const lines = text.split('\n').filter((line) => line.startsWith(`pleiad_${name}{`));
  const chosen = lines.filter((line) => labels.every((label) => line.includes(label)));
  expect(chosen, name).not.toEqual([]);
  return chosen.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

beforeAll(async () => {
  cluster = await startCluster({
    nodes: ONE_PROCESS_PER_ROLE,
    settings: {
      'logger.level': 'debug',
      'security.password': PASSWORD,
      'security.cluster_secret': 'known to the nodes alone',
    },
  });
  const processors = [{ set: { field: 'seen', value: true } }];
  await cluster.http.ok('PUT', `/_ingest/pipeline/${encodeURIComponent(PIPELINE)}`, { processors });
  await cluster.http.ok('PUT', '/stars', { settings: { number_of_shards: 2, number_of_replicas: 0 } });
  await cluster.http.ok('PUT', '/stars/_doc/1?refresh', { name: 'Alcyone' });
});

afterAll(() => cluster?.dispose());

describe('X-Opaque-Id', () => {
  test.each(['/', '/nowhere/_search', '/no/such/route/at/all'])('is echoed by %s', async (path) => {
    const { headers } = await fetch(cluster.http.url + path, { headers: { ...ADMIN, 'x-opaque-id': 'café 7' } });
    expect(headers.get('x-opaque-id')).toBe('café 7');
  });

  test('is in the log of each of the five services that a write passes', async () => {
    await as('write').ok('PUT', `/comets/_doc/1?pipeline=${encodeURIComponent(PIPELINE)}`, { name: 'Halley' });
    const expected = {
      gateway: '/comets/_doc/1',
      coordinator: '/Bulk',
      ingest: '/Run',
      master: '/AutoCreate',
      data: '/Write',
    };
    for (const [node, path] of Object.entries(expected)) {
      await eventually(() =>
        expect(logOf(node, 'write').map((line) => line.path)).toEqual([expect.stringContaining(path)]),
      );
    }
  });

  test('reaches the master with a change, and is logged with its failure', async () => {
    await as('again').request('PUT', '/stars');
    await eventually(() =>
      expect(logOf('master', 'again')).toMatchObject([{ failure: 'resource_already_exists_exception' }]),
    );
  });
});

describe('the slow log', () => {
  const configure = (settings) => cluster.http.ok('PUT', '/stars/_settings', settings);

  test('has each phase on each shard, at the gravest level whose threshold was passed', async () => {
    await configure({
      'index.search.slowlog.threshold.query': { warn: '1h', info: '0ms', debug: '0ms' },
      'index.search.slowlog.threshold.fetch.trace': '0ms',
    });
    const body = { query: { match: { name: 'alcyone' } }, stats: ['web'] };
    await as('slow').ok('POST', '/stars/_search', body);
    const common = { index: 'stars', source: JSON.stringify(body), stats: ['web'], tookMs: expect.any(Number) };
    const query = { ...common, slowlog: 'query', level: LEVELS.info };
    expect(await slowLinesOf('slow', 'Fetch')).toMatchObject([
      query,
      query,
      { ...common, slowlog: 'fetch', level: LEVELS.trace },
    ]);
  });

  test('is quiet below its level, and once its thresholds are taken away', async () => {
    await configure({ 'index.search.slowlog.level': 'WARN' });
    await as('below').ok('GET', '/stars/_search');
    expect(await slowLinesOf('below', 'Fetch')).toEqual([]);
    await configure({ 'index.search.slowlog.*': null });
    await as('off').ok('GET', '/stars/_search');
    expect(await slowLinesOf('off', 'Fetch')).toEqual([]);
  });

  test('has a write with the start of its longest document, or without', async () => {
    await configure({ 'index.indexing.slowlog': { 'threshold.index.warn': '0ms', source: 12 } });
    const lines = [{ index: { _id: 'a' } }, { name: 'Maia' }, { index: { _id: 'b' } }, { name: 'Électra' }];
    await as('bulk').ok('POST', '/stars/_bulk?routing=r', lines);
    const line = { slowlog: 'index', level: LEVELS.warn, documents: 2, id: 'b', routing: 'r', source: '{"name":"Éle' };
    expect(await slowLinesOf('bulk', 'Write')).toMatchObject([line]);

    await configure({ 'index.indexing.slowlog.source': true });
    await as('whole').ok('PUT', '/stars/_doc/c', '{\r\n  "name": "Merope"\r\n}');
    expect(await slowLinesOf('whole', 'Write')).toMatchObject([{ source: '{"name": "Merope"}' }]);

    await configure({ 'index.indexing.slowlog.source': false });
    await as('none').ok('PUT', '/stars/_doc/c', { name: 'Merope' });
    expect((await slowLinesOf('none', 'Write')).map(({ source }) => source)).toEqual([undefined]);
  });

  test('refuses a threshold without a unit', async () => {
    const { status, body } = await cluster.http.request('PUT', '/stars/_settings', {
      'search.slowlog.threshold.query.warn': 5,
    });
    expect([status, body.error.reason]).toEqual([400, expect.stringContaining('unit is missing')]);
  });
});

describe('/_metrics', () => {
  const scrape = (query = '') => cluster.http.ok('GET', `/_metrics${query}`);

  test('counts what was done, on the node that did it', async () => {
    await cluster.http.ok('PUT', '/planets', { settings: { number_of_shards: 2, number_of_replicas: 0 } });
    for (const name of ['Mars', 'Venus', 'Earth']) await cluster.http.ok('POST', '/planets/_doc?refresh', { name });
    for (const index of ['planets', 'planets', 'nowhere']) await cluster.http.request('GET', `/${index}/_count`);
    const text = await scrape();

    const planets = ['index="planets"', 'node="data"'];
    expect(sumOf(text, 'shard_documents', ...planets)).toBe(3);
    expect(sumOf(text, 'shard_operations_total', ...planets, 'operation="index"')).toBe(3);
    expect(sumOf(text, 'shard_operations_total', ...planets, 'operation="query"')).toBe(4);
    const counts = ['route="/:index/_count"', 'node="gateway"'];
    expect(sumOf(text, 'http_requests_total', ...counts, 'status="200"')).toBe(2);
    expect(sumOf(text, 'http_requests_total', ...counts, 'status="404"')).toBe(1);
    expect(sumOf(text, 'http_request_duration_seconds_bucket', ...counts, 'le="60"')).toBe(3);
    expect(sumOf(text, 'http_request_duration_seconds_count', ...counts)).toBe(3);
    expect(sumOf(text, 'ingest_documents_total', String.raw`pipeline="a \"quoted\\ name"`)).toBe(1);
    expect(sumOf(text, 'index_health', 'index="planets"', 'status="green"')).toBe(1);
    expect(sumOf(text, 'node_up')).toBe(5);
  });

  test("is in Prometheus's format, with no series twice", async () => {
    const response = await fetch(`${cluster.http.url}/_metrics`, { headers: ADMIN });
    expect(response.headers.get('content-type')).toContain('text/plain; version=0.0.4');
    const samples = (await response.text()).split('\n').filter((line) => !/^(# (HELP|TYPE) \w+ .+)?$/.test(line));
    for (const line of samples) expect(line).toMatch(/^pleiad_\w+\{(\w+="([^"\\]|\\.)*",?)+\} [\d.e+-]+$/);
    expect(new Set(samples.map((line) => line.replace(/ \S+$/, ''))).size).toBe(samples.length);
  });

  test('leaves out nodes and shards on request', async () => {
    const text = await scrape('?nodes=data&shards=false');
    expect(sumOf(text, 'node_up')).toBe(1);
    expect(text).not.toContain('pleiad_shard_');
  });

  test('needs the privilege monitor, and no other', async () => {
    await cluster.http.ok('PUT', '/_security/role/watcher', { cluster: ['monitor'] });
    await cluster.http.ok('PUT', '/_security/user/watcher', { password: PASSWORD, roles: ['watcher'] });
    await cluster.http.ok('PUT', '/_security/user/idler', { password: PASSWORD, roles: [] });
    const scrapeAs = (user) =>
      new HttpClient(cluster.http.url, { authorization: basic(user, PASSWORD) }).request('GET', '/_metrics');
    expect((await scrapeAs('stranger')).status).toBe(401);
    expect((await scrapeAs('idler')).status).toBe(403);
    expect(sumOf((await scrapeAs('watcher')).body, 'node_up')).toBe(5);
  });

  test('answers without a master', async () => {
    await cluster.node('master').kill();
    await eventually(async () => expect(sumOf(await scrape(), 'cluster_has_master')).toBe(0));
    expect(sumOf(await scrape(), 'node_up', 'node="data"')).toBe(1);
  });
});
