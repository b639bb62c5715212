// What a shard does unasked. ./indices.test.ts has what it does on request.
import { createHash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess({ 'indices.memory.index_buffer_size': '8mb' });
  http = node.http;
});
afterEach(() => http.ok('DELETE', '/logs'));
afterAll(() => node?.dispose());

function create(settings = {}) {
  return http.ok('PUT', '/logs', {
    settings: { number_of_replicas: 0, refresh_interval: -1, ...settings },
    mappings: { properties: { noise: { type: 'object', enabled: false } } },
  });
}

/** Each document has 10 kB that do not compress. */
async function write(first, count, query = '') {
  const lines = Array.from({ length: count }, (_, i) => String(first + i)).flatMap((_id) => [
    { index: { _id } },
    { noise: createHash('shake256', { outputLength: 7500 }).update(_id).digest('base64') },
  ]);
  expect(await http.ok('POST', `/logs/_bulk${query}`, lines)).toMatchObject({ errors: false });
}

const count = async () => (await http.ok('GET', '/logs/_count')).count;
const stats = async () => (await http.ok('GET', '/logs/_stats'))._all.primaries;

async function storeBytes() {
  const folder = join(node.dataPath, 'segments');
  const files = await Promise.all((await readdir(folder)).map((name) => stat(join(folder, name))));
  return files.reduce((sum, { size }) => sum + size, 0);
}

it('refreshes by default, and by an interval that is set later', async () => {
  await http.ok('PUT', '/logs/_doc/1?refresh=wait_for', {});
  expect(await count()).toBe(1);
  await http.ok('PUT', '/logs/_settings', { refresh_interval: -1 });
  await http.ok('PUT', '/logs/_doc/2', {});
  await http.ok('PUT', '/logs/_settings', { refresh_interval: '50ms' });
  await eventually(async () => expect(await count()).toBe(2));
});

it('refreshes when its buffer is full', async () => {
  await create();
  await write(0, 50);
  expect(await count()).toBe(0);
  await write(50, 250);
  await eventually(async () => expect(await count()).toBe(300));
});

it('marks deleted documents in a segment that stays as it is', async () => {
  await create();
  const segments = async () => (await http.ok('GET', '/logs/_segments')).indices.logs.shards[0][0].segments;
  await write(0, 10, '?refresh');
  const [[name, before]] = Object.entries(await segments());
  await http.ok('DELETE', '/logs/_doc/3?refresh');
  expect(await segments()).toEqual({ [name]: { ...before, num_docs: 9, deleted_docs: 1 } });
});

it('flushes when its translog outgrows the threshold', async () => {
  await create({ 'translog.flush_threshold_size': '300kb' });
  await write(0, 20);
  expect(await stats()).toMatchObject({ flush: { total: 0 }, translog: { uncommitted_operations: 20 } });
  await write(20, 20);
  const flushed = { flush: { total: 1, periodic: 1 }, translog: { operations: 0 } };
  await eventually(async () => expect(await stats()).toMatchObject(flushed));
});

it('flushes once for a write when the threshold is below zero', async () => {
  await create({ 'translog.flush_threshold_size': -1 });
  await write(0, 1);
  await eventually(async () => expect(await stats()).toMatchObject({ flush: { total: 1, periodic: 1 } }));
});

it('has a bulk send again the updates that would make its translog entry too large', async () => {
  await create();
  await http.ok('PUT', '/logs/_doc/0', { noise: 'x'.repeat(16 << 20) });
  const updates = Array.from({ length: 10 }, (_, step) => [{ update: { _id: '0' } }, { doc: { step } }]);
  const { items } = await http.ok('POST', '/logs/_bulk', [...updates.flat(), { index: {} }, {}]);
  const statuses = items.map((item) => (item.update ?? item.index).status);
  expect(statuses).toEqual([...Array(8).fill(200), 429, 429, 201]);
  expect(await http.ok('GET', '/logs/_source/0?_source_includes=step')).toEqual({ step: 7 });
});

it('merges small segments in the background, and keeps their order', async () => {
  await create({ 'merge.scheduler.max_thread_count': 2 });
  const ids = Array.from({ length: 20 }, (_, id) => String(id));
  for (const id of ids) await http.ok('PUT', `/logs/_doc/${id}?refresh`, {});
  await eventually(async () => expect((await stats()).segments.count).toBeLessThan(8));
  const { hits } = await http.ok('GET', '/logs/_search?size=20&sort=_doc');
  expect(hits.hits.map(({ _id }) => _id)).toEqual(ids);
});

it('gives back the disk space of segments that were merged away', async () => {
  await create();
  for (const first of [0, 500, 1000]) await write(first, 500);
  await http.ok('POST', '/logs/_flush');
  expect(await storeBytes()).toBeGreaterThan(15e6);
  const deletes = Array.from({ length: 1500 }, (_, _id) => ({ delete: { _id } })).filter((_, id) => id % 10 > 0);
  await http.ok('POST', '/logs/_bulk?refresh', deletes);
  await eventually(async () => expect(await storeBytes()).toBeLessThan(6e6));
  expect(await count()).toBe(150);
});

it('has given it back by the time that a flush answers', async () => {
  await create();
  for (const first of [0, 500, 1000]) await write(first, 500);
  await http.ok('POST', '/logs/_flush');
  const before = await storeBytes();
  await http.ok('POST', '/logs/_forcemerge?max_num_segments=1');
  await http.ok('POST', '/logs/_flush');
  expect(await storeBytes()).toBeLessThan(1.3 * before);
});

it('has every acknowledged write and delete after a kill', async () => {
  await create();
  await write(0, 10);
  await http.ok('POST', '/logs/_flush');
  await write(5, 10);
  await http.ok('DELETE', '/logs/_doc/0');
  await node.kill();
  await node.start();
  await http.ok('GET', '/_cluster/health/logs?wait_for_status=green');
  expect([await count(), (await http.ok('GET', '/logs/_doc/7'))._version]).toEqual([14, 2]);
});

it('does not wait out a sync interval that has been shortened', async () => {
  await create({ 'translog.durability': 'async', 'translog.sync_interval': '1h' });
  await write(0, 1);
  await http.ok('PUT', '/logs/_settings', { 'translog.sync_interval': '100ms' });
  await eventually(async () => {
    const { indices } = await http.ok('GET', '/logs/_stats?level=shards');
    expect(indices.logs.shards[0][0].seq_no.global_checkpoint).toBe(0);
  });
});

it('syncs an asynchronous translog by its interval', async () => {
  await create({ 'translog.durability': 'async', 'translog.sync_interval': '100ms' });
  await write(0, 10);
  // The checkpoint covers only what is on disk.
  await eventually(async () => {
    const { indices } = await http.ok('GET', '/logs/_stats?level=shards');
    expect(indices.logs.shards[0][0].seq_no.global_checkpoint).toBe(9);
  });
  await node.kill();
  await node.start();
  await http.ok('GET', '/_cluster/health/logs?wait_for_status=green');
  expect(await count()).toBe(10);
});
