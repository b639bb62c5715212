// A node in this process, so that its worker threads can be ended in the middle of a job.
import { Worker } from 'node:worker_threads';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { start } from '../../services/host/index.js';
import { eventually } from '../harness/eventually.js';
import { HttpClient } from '../harness/http-client.js';

const ONE_THREAD_EACH = { 'thread_pool.search.size': 1, 'thread_pool.write.size': 1, 'thread_pool.ingest.size': 1 };
/** The main thread would run a plainer search itself. */
const ON_A_WORKER = 'q=n:*';
const postMessage = Worker.prototype.postMessage;
let node, http;

beforeAll(async () => {
  node = await start({ settings: { ...ONE_THREAD_EACH, 'node.memory.size': '256mb' } });
  http = new HttpClient(node.url);
  await http.ok('POST', '/stars/_bulk?refresh', documents(10));
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => node?.stop());

const documents = (count) => Array.from({ length: count }, (_, n) => [{ index: {} }, { n }]).flat();
const countOf = async (index) => (await http.ok('GET', `/${index}/_count?q=n:*`)).count;

/** Resolves once `mishap` has befallen the next job of that name. */
function onNextJob(name, mishap) {
  return new Promise((resolve) => {
    const spy = vi.spyOn(Worker.prototype, 'postMessage').mockImplementation(function (message, transfer) {
      if (message.name !== name) return postMessage.call(this, message, transfer);
      spy.mockRestore();
      resolve(mishap(this));
    });
  });
}

/** A thread that is sent no job at all throws outside any, and dies of it. */
const crash = (worker) => worker.postMessage(null);

describe('a worker that crashes', () => {
  it('fails its own search, and none that waits behind it', async () => {
    void onNextJob('query', crash);
    const replies = await Promise.all(
      [1, 2, 3, 4].map((size) => http.request('GET', `/stars/_search?${ON_A_WORKER}&size=${size}`)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 500]);
  });

  it('fails its own write, and no other', async () => {
    void onNextJob('analyze', crash);
    const replies = await Promise.all([1, 2, 3].map((n) => http.request('POST', '/writes/_doc?refresh', { n })));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 500]);
    expect(await countOf('writes')).toBe(2);
  });

  it('loses no document in a refresh', async () => {
    await http.ok('PUT', '/refreshes', { settings: { refresh_interval: -1 } });
    await http.ok('POST', '/refreshes/_bulk', documents(50));
    const crashed = onNextJob('build', crash);
    await http.request('POST', '/refreshes/_refresh');
    await crashed;
    await eventually(async () => expect(await countOf('refreshes')).toBe(50));
  });

  it('loses no document in a merge, which can be done again', async () => {
    for (let i = 0; i < 2; i++) await http.ok('POST', '/merges/_bulk?refresh', documents(5));
    const merge = async () => (await http.request('POST', '/merges/_forcemerge?max_num_segments=1')).body._shards;
    void onNextJob('merge', crash);
    expect(await merge()).toMatchObject({ failed: 1 });
    expect(await countOf('merges')).toBe(10);
    expect(await merge()).toMatchObject({ failed: 0 });
    expect(await http.ok('GET', '/_cat/segments/merges?format=json')).toMatchObject([{ 'docs.count': '10' }]);
  });

  it('fails its own run of a pipeline, and no other', async () => {
    const body = { pipeline: { processors: [{ set: { field: 'a', value: 1 } }] }, docs: [{ _source: {} }] };
    void onNextJob('simulate', crash);
    const replies = await Promise.all([1, 2, 3].map(() => http.request('POST', '/_ingest/pipeline/_simulate', body)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 500]);
  });

  it('for lack of memory answers 429', async () => {
    const source = 'List all = []; for (int i = 0; i < 600000; i++) all.add([:]); return all.size()';
    const reply = await http.request('POST', '/_scripts/painless/_execute', { script: { source } });
    expect(reply).toMatchObject({ status: 429, body: { error: { type: 'circuit_breaking_exception' } } });
    expect(await countOf('stars')).toBe(10);
  });
});

describe('a search that does not end', () => {
  it('loses its thread soon after its client has gone', async () => {
    const stuck = onNextJob('query', (worker) => (worker.postMessage = () => {}));
    const client = new AbortController();
    const search = fetch(`${node.url}/stars/_search?${ON_A_WORKER}`, { signal: client.signal });
    await stuck;
    client.abort();
    await expect(search).rejects.toThrow('aborted');
    expect((await http.ok('GET', '/stars/_search')).hits.hits).toHaveLength(10);
  });

  it('holds up no other while a thread is free', async () => {
    const pair = await start({ settings: { 'thread_pool.search.size': 2 } });
    onTestFinished(() => pair.stop());
    const client = new HttpClient(pair.url);
    await client.ok('POST', '/stars/_bulk?refresh', documents(10));
    const stuck = onNextJob('query', (worker) => (worker.postMessage = () => {}));
    const leaving = new AbortController();
    const search = fetch(`${pair.url}/stars/_search?${ON_A_WORKER}`, { signal: leaving.signal });
    await stuck;
    const wanted = Array.from({ length: 60 }, (_, i) => i % 10);
    const replies = await Promise.all(wanted.map((n) => client.ok('GET', `/stars/_search?q=n:${n}`)));
    expect(replies.map(({ hits }) => hits.hits[0]._source.n)).toEqual(wanted);
    leaving.abort();
    await expect(search).rejects.toThrow('aborted');
  });

  it('is stopped at the limit of its node, while its client waits', async () => {
    const strict = await start({ settings: { ...ONE_THREAD_EACH, 'thread_pool.search.max_execution_time': '1s' } });
    onTestFinished(() => strict.stop());
    const client = new HttpClient(strict.url);
    await client.ok('POST', '/stars/_bulk?refresh', documents(20_000));
    const source = "long sum = doc['n'].value; for (int i = 0; i < 900000; i++) sum += i; return sum > 0";
    const body = { query: { script: { script: { source } } }, track_total_hits: true };
    const reply = await client.request('POST', '/stars/_search', body);
    expect(reply.status).toBe(400);
    expect(reply.body.error.root_cause[0].reason).toContain('[thread_pool.search.max_execution_time]');
    await eventually(() => client.ok('GET', '/stars/_search'));
  });
});
