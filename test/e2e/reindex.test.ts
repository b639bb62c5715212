import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';
import { startCluster } from '../harness/process-cluster.js';

const COUNT = 300;
/** After the first batch, it waits until it is told otherwise. */
const STALLED = 'wait_for_completion=false&requests_per_second=0.001';
const EXACT = '{"id":9007199254740993, "price":1.10,"2":"b","1":"\\u00e9"}';

let cluster;
/** Of a node with no data, so that searches, writes and scripts all cross a socket. */
let http;
let other;
let remote;
let mock;
let answer;

beforeAll(async () => {
  mock = createServer((request, response) => answer(request, response)).listen(0, '127.0.0.1');
  await once(mock, 'listening');
  remote = await startNodeProcess();
  const allowed = `${new URL(remote.url).host},127.0.0.1:${mock.address().port}`;
  const front = { 'node.roles': 'gateway,coordinator', 'reindex.remote.whitelist': allowed };
  cluster = await startCluster({ nodes: { back: {}, front }, discovery: 'seed_hosts' });
  [other, http] = cluster.nodes.map((node) => node.http);
  await fill('numbers');
});
afterAll(async () => {
  mock?.closeAllConnections();
  mock?.close();
  await Promise.all([cluster?.dispose(), remote?.dispose()]);
});

async function fill(index) {
  await http.ok('PUT', `/${index}`, { settings: { number_of_shards: 2, number_of_replicas: 0 } });
  const lines = Array.from({ length: COUNT }, (_, n) => [{ index: { _id: n } }, { n }]);
  await http.ok('POST', `/${index}/_bulk?refresh`, lines.flat());
}

const count = async (index) => (await http.ok('GET', `/${index}/_count`)).count;
const copy = (index, rest = {}) => ({ source: { index: 'numbers', size: 50 }, dest: { index }, ...rest });
const ended = (task) => other.ok('GET', `/_tasks/${task}?wait_for_completion=true`);
const stalled = (task) =>
  eventually(async () => {
    const { status } = (await other.ok('GET', `/_tasks/${task}`)).task;
    expect(status.throttled_until_millis).toBeGreaterThan(0);
    return status;
  });

describe('writing by query', () => {
  it('copies each document once over more slices than shards, through a script', async () => {
    const script = "if (ctx._source.n % 3 == 0) ctx.op = 'noop'; else ctx._id = 'n' + ctx._id";
    const reply = await http.ok('POST', '/_reindex?slices=5&refresh', copy('sliced', { script }));
    expect(reply).toMatchObject({ total: COUNT, created: 200, updated: 0, noops: 100, failures: [] });
    expect(await count('sliced')).toBe(200);
    expect(await http.ok('GET', '/sliced/_source/n7')).toEqual({ n: 7 });
  });

  it('counts only writes towards max_docs', async () => {
    const body = { source: { index: 'numbers', size: 7, sort: 'n' }, dest: { index: 'some', op_type: 'create' } };
    await http.ok('POST', '/_reindex?max_docs=10', body);
    const reply = await http.ok('POST', '/_reindex?max_docs=10&conflicts=proceed&refresh', body);
    expect(reply).toMatchObject({ created: 10, version_conflicts: 10 });
    expect(await count('some')).toBe(20);
    expect((await http.ok('POST', '/some/_delete_by_query?max_docs=5&slices=2&q=*')).deleted).toBe(5);
  });

  it('leaves alone a document that has changed since the start', async () => {
    await fill('live');
    const body = { script: 'ctx._source.n += 1000', sort: 'n', size: 100, conflicts: 'proceed' };
    const { task } = await http.ok('POST', `/live/_update_by_query?${STALLED}`, body);
    expect(await stalled(task)).toMatchObject({ total: COUNT, updated: 100 });
    await http.ok('PUT', '/live/_doc/250', { n: -1 });
    await other.ok('POST', `/_update_by_query/${task}/_rethrottle?requests_per_second=-1`);
    expect((await ended(task)).response).toMatchObject({ updated: COUNT - 1, version_conflicts: 1 });
    expect(await http.ok('GET', '/live/_source/250')).toEqual({ n: -1 });
  });

  it('ends after the batch in which a write fails', async () => {
    await http.ok('PUT', '/bytes', { mappings: { properties: { n: { type: 'byte' } } } });
    const source = { index: 'numbers', size: 130, sort: 'n' };
    const { status, body } = await http.request('POST', '/_reindex', copy('bytes', { source }));
    expect([status, body.created, body.failures.map(({ id }) => id)]).toEqual([400, 128, ['128', '129']]);
  });

  it('refuses to write into its source, under any name', async () => {
    await http.ok('PUT', '/numbers/_alias/digits');
    const { body } = await http.request('POST', '/_reindex', copy('digits'));
    expect(body.error.reason).toContain('cannot write into an index its reading from [numbers]');
  });
});

describe('tasks', () => {
  it('are listed and cancelled with their slices, from another node', async () => {
    const { task } = await http.ok('POST', `/_reindex?slices=2&${STALLED}`, copy('cancelled'));
    await stalled(task);
    const { tasks } = await other.ok('GET', '/_tasks?actions=*reindex&detailed&group_by=parents');
    expect(tasks[task]).toMatchObject({ description: 'reindex from [numbers] to [cancelled]', children: [{}, {}] });
    expect((await other.request('GET', `/_tasks/${task}?wait_for_completion&timeout=1ms`)).status).toBe(408);

    await other.ok('POST', `/_tasks/${task}/_cancel?wait_for_completion`);
    expect((await ended(task)).response).toMatchObject({ created: 100, canceled: 'by user request' });
    expect(await other.ok('GET', '/_tasks?actions=*reindex')).toEqual({ nodes: {} });
    expect((await http.ok('GET', '/numbers/_stats/search'))._all.total.search.open_contexts).toBe(0);
  });

  it('include searches, which are found by their header and cancelled', async () => {
    const script = 'long sum = 0; for (int i = 0; i < 900000; i++) sum += i; sum > 0';
    const searching = fetch(`${http.url}/numbers/_search`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-opaque-id': 'slow report' },
      body: JSON.stringify({ query: { script: { script } } }),
    });
    const { node, id } = await eventually(async () => {
      const { tasks } = await other.ok('GET', '/_tasks?actions=*search&group_by=none');
      expect(tasks).toMatchObject([{ headers: { 'X-Opaque-Id': 'slow report' } }]);
      return tasks[0];
    });
    await other.ok('POST', `/_tasks/${node}:${id}/_cancel`);
    expect((await (await searching).json()).error.type).toBe('task_cancelled_exception');
  });

  it('store an error, in an index that wildcards and templates pass over', async () => {
    await http.ok('DELETE', '/.tasks');
    await http.ok('PUT', '/_index_template/all', { index_patterns: '*', data_stream: {}, priority: 900 });
    const { task } = await http.ok('POST', '/numbers/_update_by_query?wait_for_completion=false', {
      script: 'ctx._id = 1000',
    });
    await ended(task);
    await http.ok('DELETE', '/_index_template/all');
    expect(await ended(task)).toMatchObject({ completed: true, error: { reason: 'Modifying [_id] not allowed' } });
    expect(await http.ok('GET', '/*')).not.toHaveProperty(['.tasks']);
  });
});

describe('a remote source', () => {
  const from = (given, index = 'old') => ({
    source: { remote: given, index, size: 2 },
    dest: { index: 'new', version_type: 'external' },
  });
  const fromMock = (rest, index) => from({ host: `http://127.0.0.1:${mock.address().port}/es/`, ...rest }, index);
  const failure = async (body) => (await http.request('POST', '/_reindex', body)).body.error.reason;

  it('gives its sources byte for byte, with their versions and routing', async () => {
    for (const id of 'abcde')
      await remote.http.ok('PUT', `/old/_doc/${id}?routing=r&version=7&version_type=external&refresh`, EXACT);
    expect(await http.ok('POST', '/_reindex', from({ host: remote.url }))).toMatchObject({ created: 5, batches: 3 });
    expect(await http.ok('GET', '/new/_doc/e?routing=r')).toMatchObject({ _version: 7, _routing: 'r' });
    expect(await (await fetch(`${http.url}/new/_source/e?routing=r`)).text()).toBe(EXACT);
    expect((await remote.http.ok('GET', '/old/_stats/search'))._all.total.search.open_contexts).toBe(0);
  });

  it('must be on the allowlist, and may not redirect', async () => {
    expect(await failure(from({ host: other.url }))).toContain('not whitelisted in reindex.remote.whitelist');
    answer = (_request, response) => response.writeHead(307, { location: `${remote.url}/old/_search` }).end();
    expect(await failure(fromMock())).toContain('redirects are not followed');
    expect(await failure(fromMock({}, '..'))).toBe('[..] is no name of an index');
  });

  it('is sent credentials that no task shows, and is not waited for for ever', async () => {
    const received = new Promise((resolve) => (answer = resolve));
    const body = fromMock(
      { username: 'me', password: 'sesame', headers: { 'X-Key': 'sesame' }, socket_timeout: '200ms' },
      'a/b',
    );
    const { task } = await http.ok('POST', '/_reindex?wait_for_completion=false', body);
    const { url, headers } = await received;
    expect(url).toMatch(/^\/es\/a%2Fb\/_search\?/);
    expect(headers).toMatchObject({ authorization: `Basic ${btoa('me:sesame')}`, 'x-key': 'sesame' });
    const state = await ended(task);
    expect(state.error.reason).toContain('[socket_timeout]');
    expect(JSON.stringify(state) + cluster.node('front').output).not.toContain('sesame');
  });
});

it('records how far a task came when its node stops', async () => {
  const { task } = await http.ok('POST', `/_reindex?${STALLED}`, copy('interrupted'));
  await stalled(task);
  expect(cluster.warnings()).toEqual([]);
  expect(await cluster.node('front').stop()).toBe(0);
  expect(await ended(task)).toMatchObject({
    task: { status: { created: 50 } },
    error: { type: 'node_closed_exception' },
  });
});
