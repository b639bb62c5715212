import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../harness/process-cluster.js';

let cluster;
let http;

const put = (id, ...processors) => http.ok('PUT', `/_ingest/pipeline/${id}`, { processors });
const mark = (id) => put(id, { append: { field: 'by', value: id } });
const sourceOf = async (index, id) => (await http.ok('GET', `/${index}/_doc/${id}`))._source;

beforeAll(async () => {
  const ingest = { 'node.roles': 'ingest', 'ingest.grok.watchdog.max_execution_time': '300ms' };
  cluster = await startCluster({ nodes: { main: 'master,data,coordinator,gateway', ingest } });
  http = cluster.http;
  await Promise.all(['named', 'default', 'final'].map(mark));
});
afterAll(() => cluster?.dispose());

it('chooses pipelines by request, by template and through an alias', async () => {
  const settings = { default_pipeline: 'default', final_pipeline: 'final' };
  await http.ok('PUT', '/_index_template/logs', {
    index_patterns: ['logs-*'],
    template: { settings, aliases: { logs: {} } },
  });
  await http.ok('PUT', '/logs-1/_doc/1', {});
  await http.ok('POST', '/logs/_bulk', [
    ...[{ index: { _id: 2, pipeline: 'named' } }, {}],
    ...[{ index: { _id: 3, pipeline: '_none' } }, {}],
    ...[{ update: { _id: 4 } }, { script: "ctx._source.by = 'script'", upsert: {}, scripted_upsert: true }],
    ...[{ update: { _id: 1 } }, { doc: { n: 1 }, upsert: {} }],
  ]);
  expect(await Promise.all([1, 2, 3, 4].map((id) => sourceOf('logs', id)))).toEqual([
    { by: ['default', 'final'], n: 1 },
    { by: ['named', 'final'] },
    { by: ['final'] },
    { by: ['script', 'default', 'final'] },
  ]);

  await put('monthly', { date_index_name: { field: 'at', index_name_prefix: 'logs-', date_rounding: 'M' } });
  const { _index } = await http.ok('PUT', '/elsewhere/_doc/5?pipeline=monthly', { at: '2016-04-25T12:02:01.789Z' });
  expect(_index).toBe('logs-2016-04-01');
  expect((await sourceOf(_index, 5)).by).toEqual(['final']);
});

it('refuses a document that a final pipeline would move', async () => {
  await put('mover', { set: { field: '_index', value: 'moved' } });
  await http.ok('PUT', '/settled', { settings: { final_pipeline: 'mover' } });
  const { status, body } = await http.request('PUT', '/settled/_doc/1', {});
  expect([status, body.error.reason]).toEqual([400, expect.stringContaining('from [settled] to [moved]')]);
  expect((await http.request('GET', '/moved')).status).toBe(404);
});

it('keeps the spelling of the numbers that a pipeline passes over', async () => {
  await http.ok('PUT', '/exact/_doc/1?pipeline=named', '{"a":[{"long":9007199254740993}],"price":1.10}');
  const source = await (await fetch(`${http.url}/exact/_source/1`)).text();
  expect(source).toBe('{"a":[{"long":9007199254740993}],"price":1.10,"by":["named"]}');
});

it('settles each item of a large bulk alone, and counts them', async () => {
  await put('numbers', { drop: { if: "ctx.n == '7'" } }, { convert: { field: 'n', type: 'long', tag: 'n' } });
  const lines = Array.from({ length: 2500 }, (_, n) => [
    { index: { _id: n } },
    { n: n === 1500 ? 'x' : `${n}`, text: 'é😀' },
  ]);
  const { items } = await http.ok('POST', '/numbers/_bulk?pipeline=numbers&refresh', lines.flat());
  expect(items[7].index).toMatchObject({ result: 'noop', status: 200 });
  expect(items[1500].index.error.reason).toBe('unable to convert [x] to long');
  expect((await http.ok('GET', '/numbers/_count')).count).toBe(2498);
  expect(await sourceOf('numbers', 2499)).toEqual({ n: 2499, text: 'é😀' });

  const [{ ingest }] = Object.values((await http.ok('GET', '/_nodes/ingest:true/stats/ingest')).nodes);
  expect(ingest.pipelines.numbers).toMatchObject({
    count: 2500,
    failed: 1,
    current: 0,
    processors: [{ drop: { stats: { count: 1 } } }, { 'convert:n': { stats: { count: 2499, failed: 1 } } }],
  });
});

it('interrupts a pattern that backtracks forever, for its document alone', async () => {
  const grok = { field: 'text', patterns: ['^(?<run>(a+)+)$'] };
  await put('strict', { grok });
  await put('lenient', {
    grok: { ...grok, on_failure: [{ set: { field: 'why', value: '{{_ingest.on_failure_message}}' } }] },
  });
  const endless = { text: `${'a'.repeat(100)}!` };
  const { items } = await http.ok('POST', '/runs/_bulk?pipeline=strict', [
    ...[{ index: { _id: 1 } }, { text: 'a' }],
    ...[{ index: { _id: 2 } }, endless],
    ...[{ index: { _id: 3, pipeline: 'lenient' } }, endless],
    ...[{ index: { _id: 4 } }, { text: 'aa' }],
  ]);
  expect(items.map(({ index }) => index.status)).toEqual([201, 400, 201, 201]);
  expect(items[1].index.error.reason).toBe('pattern matching was interrupted after [300] ms');
  expect((await sourceOf('runs', 3)).why).toBe(items[1].index.error.reason);
  expect(await sourceOf('runs', 4)).toEqual({ text: 'aa', run: 'aa' });
});

it('runs the latest definition, and shows it in the cluster state', async () => {
  await put('named', { set: { field: 'changed', value: true } });
  await http.ok('PUT', '/runs/_doc/5?pipeline=named', {});
  expect(await sourceOf('runs', 5)).toEqual({ changed: true });
  const { metadata } = await http.ok('GET', '/_cluster/state/metadata');
  expect(metadata.ingest.pipeline.map(({ id }) => id)).toContain('named');

  await http.ok('DELETE', '/_ingest/pipeline/nam*');
  expect((await http.request('PUT', '/runs/_doc/6?pipeline=named', {})).status).toBe(400);
  expect(cluster.warnings()).toEqual([]);
});
