import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { type ProcessCluster, startCluster } from '../harness/process-cluster.js';

let cluster: ProcessCluster;

beforeAll(async () => {
  cluster = await startCluster({
    discovery: 'seed_hosts',
    nodes: {
      hot: { 'node.roles': 'data,coordinator,gateway', 'node.attr.tier': 'hot' },
      warm: { 'node.roles': 'data', 'node.attr.tier': 'warm' },
      m1: 'master',
      m2: 'master',
      m3: 'master',
    },
  });
  await pollEvery('100ms');
});
afterAll(() => cluster?.dispose());

const ok = (method, path, body?) => cluster.http.ok(method, path, body);
const refusal = async (method, path, body?) => (await cluster.http.request(method, path, body)).body.error?.reason;
const pollEvery = (time) =>
  ok('PUT', '/_cluster/settings', { persistent: { 'indices.lifecycle.poll_interval': time } });
const putPolicy = (name, phases) => ok('PUT', `/_ilm/policy/${name}`, { policy: { phases } });
const explain = async (index) => Object.values((await ok('GET', `/${index}/_ilm/explain`)).indices);
const expectAt = (index, position) => eventually(async () => expect(await explain(index)).toMatchObject([position]));
const backingOf = async (stream) =>
  (await ok('GET', `/_data_stream/${stream}`)).data_streams[0].indices.map((index) => index.index_name);

async function write(target, count) {
  const lines = Array.from({ length: count }, (_, n) => [{ create: {} }, { '@timestamp': n }]).flat();
  expect((await ok('POST', `/${target}/_bulk?refresh`, lines)).errors).toBe(false);
}

it('keeps policies, says what uses them, and lets go of an index', async () => {
  const policy = { phases: { delete: { min_age: '30d', actions: { delete: {} } } }, _meta: { owner: 'ops' } };
  await ok('PUT', '/kept', { settings: { 'lifecycle.name': '_month' } });
  const [missing] = await explain('kept');
  expect(missing.step_info.reason).toBe('policy [_month] does not exist');
  expect(await refusal('PUT', '/_ilm/policy/_month', { policy })).toContain('invalid policy name');

  await ok('PUT', '/kept/_settings', { 'lifecycle.name': 'month' });
  await ok('PUT', '/_ilm/policy/month', { policy });
  await ok('PUT', '/_ilm/policy/month', { policy });
  expect((await ok('GET', '/_ilm/policy')).month).toMatchObject({
    version: 2,
    policy,
    in_use_by: { indices: ['kept'] },
  });
  await expectAt('kept', { managed: true, policy: 'month', phase: 'new', step: 'complete' });
  expect(await refusal('DELETE', '/_ilm/policy/month')).toContain('in use by one or more indices: [kept]');
  expect(await refusal('POST', '/kept/_ilm/retry')).toContain('has not encountered an error');

  await ok('POST', '/kept/_ilm/remove');
  expect(await explain('kept')).toEqual([{ index: 'kept', managed: false }]);
  expect((await ok('GET', '/kept/_ilm/explain?only_managed')).indices).toEqual({});
  await ok('DELETE', '/_ilm/policy/month');
  expect((await cluster.http.request('GET', '/_ilm/policy/month')).status).toBe(404);
  await ok('DELETE', '/kept');
});

it('shows a failed step, and retries it at each poll or when asked', async () => {
  await putPolicy('roll', { hot: { actions: { rollover: { max_docs: 2 } } } });
  await ok('PUT', '/app-1', { settings: { lifecycle: { name: 'roll', rollover_alias: 'app' } } });
  await eventually(async () => expect((await explain('app-1'))[0].failed_step_retry_count).toBeGreaterThan(0));
  await pollEvery('1h');
  expect((await ok('GET', '/*/_ilm/explain?only_errors')).indices['app-1']).toMatchObject({
    step: 'ERROR',
    failed_step: 'check-rollover-ready',
    step_info: { reason: 'index.lifecycle.rollover_alias [app] does not point to index [app-1]' },
  });

  await ok('PUT', '/app-1/_alias/app');
  await write('app', 2);
  await ok('POST', '/app-1/_ilm/retry');
  await expectAt('app-1', { phase: 'hot', action: 'complete' });
  expect(Object.keys(await ok('GET', '/_alias/app'))).toEqual(['app-000002']);
  await pollEvery('100ms');
  await ok('DELETE', '/app-*');
});

it('leaves an empty index alone, notices a rollover by hand, and takes no step while stopped', async () => {
  await putPolicy('brief', { hot: { actions: { rollover: { max_age: '1ms' } } }, delete: { actions: { delete: {} } } });
  const template = { settings: { 'lifecycle.name': 'brief' } };
  await ok('PUT', '/_index_template/brief', { index_patterns: ['brief'], data_stream: {}, template });
  await ok('PUT', '/_data_stream/brief');
  await expectAt('brief', { step: 'check-rollover-ready' });

  await ok('POST', '/_ilm/stop');
  const { old_index: old, new_index: next } = await ok('POST', '/brief/_rollover');
  expect(await ok('GET', '/_ilm/status')).toEqual({ operation_mode: 'STOPPED' });
  expect((await explain('brief')).map(({ step }) => step)).toEqual(['check-rollover-ready', undefined]);
  expect(await backingOf('brief')).toEqual([old, next]);

  await ok('POST', '/_ilm/start');
  await expectAt('brief', { index: next, step: 'check-rollover-ready' });
  const { in_use_by: users } = (await ok('GET', '/_ilm/policy/brief')).brief;
  expect(users).toEqual({ indices: [next], data_streams: ['brief'], composable_templates: ['brief'] });
  await ok('DELETE', '/_data_stream/brief');
});

it('carries a data stream on to the warm node when the leader is killed', async () => {
  const warm = {
    allocate: { require: { tier: 'warm' } },
    shrink: { number_of_shards: 1 },
    forcemerge: { max_num_segments: 1 },
  };
  await putPolicy('events', { hot: { actions: { rollover: { max_docs: 30 } } }, warm: { actions: warm } });
  const placement = { number_of_shards: 2, number_of_replicas: 0, 'routing.allocation.require.tier': 'hot' };
  const template = { settings: { 'lifecycle.name': 'events', ...placement } };
  await ok('PUT', '/_index_template/events', { index_patterns: ['events'], data_stream: {}, template });
  const allowMoves = (count) =>
    ok('PUT', '/_cluster/settings', { persistent: { 'cluster.routing.allocation.node_concurrent_recoveries': count } });
  await allowMoves(0);
  for (let batch = 0; batch < 3; batch++) await write('events', 10);
  const [first] = await backingOf('events');
  await expectAt(first, { phase: 'warm', step: 'check-allocation' });

  const [{ node: leader }] = await ok('GET', '/_cat/master?format=json');
  await allowMoves(null);
  await cluster.node(leader).kill();

  const backing = await eventually(async () => {
    const names = await backingOf('events');
    expect(await explain(names[0])).toMatchObject([{ phase: 'warm', action: 'complete' }]);
    return names;
  });
  expect(backing).toEqual([expect.stringMatching(/^shrink-.{4}-\.ds-events-.*1$/), expect.stringMatching(/000002$/)]);
  expect(await ok('GET', `/_cat/shards/${backing[0]}?format=json&h=node,docs,segments.count`)).toEqual([
    { node: 'warm', docs: '30', 'segments.count': '1' },
  ]);
  expect(await ok('GET', '/_cat/indices?format=json&expand_wildcards=all')).toHaveLength(2);

  await write('events', 30);
  await eventually(async () => expect(await backingOf('events')).toHaveLength(3));
  expect((await ok('GET', '/events/_count')).count).toBe(60);
});
