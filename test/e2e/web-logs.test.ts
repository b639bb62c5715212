// The life of a web server's logs, with every service in a process of its own.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';

const DAYS = 3;
const LINES_A_DAY = 240;
const PAGES = ['/', '/cart', '/search?q=red+shoes', '/logo.png', '/login'];
const STATUSES = [200, 200, 200, 200, 304, 404, 500];

const DASHBOARD = {
  size: 5,
  query: { range: { response: { gte: 400 } } },
  sort: { '@timestamp': 'desc' },
  aggs: {
    days: {
      date_histogram: { field: '@timestamp', calendar_interval: 'day' },
      aggs: { bytes: { sum: { field: 'bytes' } }, statuses: { terms: { field: 'response' } } },
    },
    pages: { terms: { field: 'request' } },
    visitors: { cardinality: { field: 'clientip' } },
  },
};

let folder, cluster;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-repo-'));
  const tier = (name) => ({ 'node.roles': 'data', 'node.attr.tier': name });
  const others = { master: 'master', ingest: 'ingest', coordinator: 'coordinator', gateway: 'gateway' };
  cluster = await startCluster({
    nodes: { ...others, hot: tier('hot'), warm: tier('warm') },
    settings: { 'path.repo': folder },
  });
});

afterAll(async () => {
  await cluster?.dispose();
  await rm(folder, { recursive: true, force: true });
});

const ok = (method, path, body?) => cluster.http.ok(method, path, body);
const dashboard = () =>
  ok('POST', '/web/_search?filter_path=_shards.failed,hits.total,hits.hits._source,aggregations', DASHBOARD);

function visitsOn(day) {
  return Array.from({ length: LINES_A_DAY }, (_, i) => {
    const n = day * LINES_A_DAY + i;
    const time = new Date(i * 300_000).toISOString().slice(11, 19);
    const [status, bytes] = [STATUSES[n % STATUSES.length], (n * 37) % 5000];
    const request = `"GET ${PAGES[n % PAGES.length]} HTTP/1.1" ${status} ${bytes}`;
    return {
      status,
      bytes,
      message: `192.0.2.${n % 23} - - [0${day}/Mar/2025:${time} +0000] ${request} "-" "curl/8.5"`,
    };
  });
}

async function setUp() {
  await ok('PUT', '/_cluster/settings', { persistent: { 'indices.lifecycle.poll_interval': '100ms' } });
  await ok('PUT', '/_ingest/pipeline/access', {
    processors: [
      { grok: { field: 'message', patterns: ['%{COMBINEDAPACHELOG}'] } },
      { date: { field: 'timestamp', formats: ['dd/MMM/yyyy:HH:mm:ss Z'] } },
      { convert: { field: 'response', type: 'integer' } },
      { convert: { field: 'bytes', type: 'long' } },
      { remove: { field: ['message', 'timestamp'] } },
    ],
  });
  await putPolicy({});
  const settings = {
    number_of_shards: 2,
    number_of_replicas: 0,
    default_pipeline: 'access',
    lifecycle: { name: 'web', rollover_alias: 'web' },
    'routing.allocation.require.tier': 'hot',
  };
  const mappings = {
    properties: { '@timestamp': { type: 'date' }, clientip: { type: 'ip' }, request: { type: 'keyword' } },
  };
  await ok('PUT', '/_index_template/web', { index_patterns: ['web-*'], template: { settings, mappings } });
  await ok('PUT', '/web-000001', { aliases: { web: { is_write_index: true } } });
  await ok('PUT', '/_snapshot/backups', { type: 'fs', settings: { location: 'backups' } });
}

function putPolicy({ warmAfter = '30d', deleteAfter = '90d' }) {
  const cooling = { allocate: { require: { tier: 'warm' } }, forcemerge: { max_num_segments: 1 }, readonly: {} };
  const phases = {
    hot: { actions: { rollover: { max_docs: LINES_A_DAY } } },
    warm: { min_age: warmAfter, actions: cooling },
    delete: { min_age: deleteAfter, actions: { delete: {} } },
  };
  return ok('PUT', '/_ilm/policy/web', { policy: { phases } });
}

/** The node of each index, the oldest first. */
async function expectPlaces(nodes) {
  const shards = await ok('GET', '/_cat/shards/web?format=json&h=node,state&s=index');
  expect(shards).toEqual(nodes.flatMap((node) => Array(2).fill({ node, state: 'STARTED' })));
}

it('gives the same dashboard when the logs are hot, warm, and restored after their deletion', async () => {
  await setUp();
  const days = Array.from({ length: DAYS }, (_, day) => visitsOn(day + 1));
  for (const [day, visits] of days.entries()) {
    const lines = visits.flatMap(({ message }) => [{ index: {} }, { message }]);
    expect((await ok('POST', '/web/_bulk?refresh', lines)).errors).toBe(false);
    await eventually(() => expectPlaces(Array(day + 2).fill('hot')));
  }
  const answer = await dashboard();
  const errors = days.map((visits) => visits.filter(({ status }) => status >= 400));
  expect(answer.aggregations.days.buckets.map((day) => [day.doc_count, day.bytes.value])).toEqual(
    errors.map((visits) => [visits.length, visits.reduce((sum, { bytes }) => sum + bytes, 0)]),
  );

  await putPolicy({ warmAfter: '0ms' });
  const answersOnTheWay = [];
  await eventually(async () => {
    answersOnTheWay.push(await dashboard().catch(String));
    const { indices } = await ok('GET', '/web/_ilm/explain');
    expect(Object.values(indices).filter((at) => at.phase === 'warm' && at.action === 'complete')).toHaveLength(DAYS);
  });
  for (const each of [...answersOnTheWay, await dashboard()]) expect(each).toEqual(answer);
  await expectPlaces(['warm', 'warm', 'warm', 'hot']);

  const { snapshot } = await ok('PUT', '/_snapshot/backups/march?wait_for_completion=true', { indices: 'web' });
  expect(snapshot).toMatchObject({ state: 'SUCCESS', shards: { total: 8, successful: 8 } });
  await putPolicy({ warmAfter: '0ms', deleteAfter: '0ms' });
  await eventually(() => expectPlaces(['hot']));
  expect((await dashboard()).hits.total.value).toBe(0);

  // Under the policy they would be deleted again at once.
  const restore = { indices: 'web-*,-web-000004', ignore_index_settings: 'index.lifecycle.name' };
  await ok('POST', '/_snapshot/backups/march/_restore?wait_for_completion=true', restore);
  await expectPlaces(['warm', 'warm', 'warm', 'hot']);
  expect(await dashboard()).toEqual(answer);
  expect((await ok('POST', '/web/_doc', { message: days[0][0].message }))._index).toBe('web-000004');
  await ok('PUT', '/_ilm/policy/keep', { policy: { phases: { delete: { min_age: '1d', actions: { delete: {} } } } } });
  await ok('PUT', '/web-000001/_settings', { 'lifecycle.name': 'keep' });
  const explained = async () => (await ok('GET', '/web-000001/_ilm/explain')).indices['web-000001'];
  await eventually(async () => expect(await explained()).toMatchObject({ policy: 'keep', phase: 'new' }));
});
