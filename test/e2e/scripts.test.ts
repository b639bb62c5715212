import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

/** Within the limits of one run, but minutes for all the documents. */
const SLOW = 'long sum = 0; for (int i = 0; i < 900000; i++) sum += i; sum > 0';

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  await http.ok('PUT', '/numbers', { settings: { number_of_shards: 2, number_of_replicas: 0 } });
  const lines = Array.from({ length: 5000 }, (_, n) => [{ index: { _id: n } }, { n }]);
  await http.ok('POST', '/numbers/_bulk?refresh', lines.flat());
});
afterAll(() => node?.dispose());

describe('an update by script', () => {
  it('writes, skips, deletes and upserts, item by item', async () => {
    await http.ok('PUT', '/_scripts/add', { script: { lang: 'painless', source: 'ctx._source.n += params.by' } });
    const add = { id: 'add', params: { by: 2 } };
    const bodies = [
      { script: add },
      { script: add, upsert: { n: 1 } },
      { script: add, upsert: { n: 1 }, _source: true },
      { script: "ctx.op = 'noop'" },
      { script: 'ctx._source.n / 0' },
      { script: { id: 'absent' } },
      { script: "if (ctx._source.n == 3) ctx.op = 'delete'" },
      { script: add, upsert: { n: 10 }, scripted_upsert: true, _source: true },
    ];
    const { items } = await http.ok(
      'POST',
      '/counters/_bulk',
      bodies.flatMap((body) => [{ update: { _id: 'a' } }, body]),
    );
    expect(items.map(({ update }) => [update.result ?? update.error.type, update.get?._source.n])).toEqual([
      ['document_missing_exception', undefined],
      ['created', undefined],
      ['updated', 3],
      ['noop', undefined],
      ['illegal_argument_exception', undefined],
      ['resource_not_found_exception', undefined],
      ['deleted', undefined],
      ['created', 12],
    ]);
    expect(items[4].update.error.caused_by).toMatchObject({
      position: { offset: 14 },
      script_stack: ['ctx._source.n / 0', expect.stringMatching(/HERE/)],
    });
  });

  it('leaves the numbers that it does not touch as they were', async () => {
    await http.ok('PUT', '/prices/_doc/1', '{"a":1.10,"b":9007199254740993,"c":2.0}');
    await http.ok('POST', '/prices/_update/1', { script: 'ctx._source.b++; ctx._source.c *= 2' });
    expect(await (await fetch(`${node.url}/prices/_source/1`)).text()).toBe('{"a":1.10,"b":9007199254740994,"c":4.0}');
  });
});

describe('a search with scripts', () => {
  it('runs a stored one on every shard, and tells 2.0 from 2', async () => {
    await http.ok('PUT', '/_scripts/part', { script: { lang: 'painless', source: "doc['n'].value / params.by" } });
    const script = (by) => `"script": {"id": "part", "params": {"by": ${by}}}`;
    const body = `{"size": 2, "sort": {"_script": {"type": "number", "order": "desc", ${script('2.0')}}}, "script_fields": {"half": {${script('2')}}}}`;
    const { hits } = await http.ok('POST', '/numbers/_search', body);
    expect(hits.hits.map(({ sort, fields, _source }) => [sort, fields, _source])).toEqual([
      [[2499.5], { half: [2499] }, undefined],
      [[2499], { half: [2499] }, undefined],
    ]);
  });

  it('renders a stored template, which outlasts a restart', async () => {
    const source = { query: { range: { n: { lt: '{{below}}' } } } };
    await http.ok('PUT', '/_scripts/small', { script: { lang: 'mustache', source } });
    await node.stop();
    await node.start();
    await http.ok('GET', '/_cluster/health/numbers?wait_for_status=green');
    const { responses } = await http.ok('POST', '/numbers/_msearch/template', [
      {},
      { id: 'small', params: { below: 3 } },
      {},
      { id: 'absent' },
    ]);
    expect(responses).toMatchObject([{ hits: { total: { value: 3 } } }, { status: 404 }]);
  });

  it('tries one out on a document', async () => {
    const context_setup = { index: 'numbers', document: { n: 4 }, query: { range: { n: { gt: 1, boost: 2 } } } };
    const body = { script: "doc['n'].value * _score", context: 'score', context_setup };
    expect(await http.ok('POST', '/_scripts/painless/_execute', body)).toEqual({ result: 8 });
  });
});

describe('a runaway script', () => {
  const slow = { query: { script: { script: SLOW } } };

  it('meets its limit', async () => {
    const { status, body } = await http.request('POST', '/numbers/_search', {
      query: { script: { script: 'while (true) { int i }' } },
    });
    expect([status, body.error.failed_shards[0].reason.caused_by.type]).toEqual([400, 'painless_error']);
  });

  it('meets the timeout', async () => {
    expect(await http.ok('POST', '/numbers/_search?timeout=50ms', slow)).toMatchObject({ timed_out: true });
  });

  it('gives its worker back when the client leaves', async () => {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(slow) };
    const abandon = () => fetch(`${node.url}/numbers/_search`, { ...request, signal: AbortSignal.timeout(300) });
    // More than a node has workers.
    const outcomes = await Promise.allSettled(Array.from({ length: 8 }, abandon));
    expect(outcomes.map(({ status }) => status)).not.toContain('fulfilled');
    expect(await http.ok('GET', '/numbers/_count')).toMatchObject({ count: 5000 });
  });
});
