import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Authority } from '../../../test/harness/certificates.js';
import { pleiadScript, startNodeProcess } from '../../../test/harness/node-process.js';
import { parseLoadOptions } from './options.js';

const folder = mkdtempSync(join(tmpdir(), 'pleiad-load-'));
let node;
let index;
let indices = 0;

beforeAll(async () => {
  node = await startNodeProcess();
});
beforeEach(() => {
  index = `stars-${++indices}`;
});
afterAll(async () => {
  await node?.dispose();
  rmSync(folder, { recursive: true });
});

function load(name, content, flags = [], environment = {}) {
  const path = name === '-' ? name : join(folder, name);
  if (name !== '-') writeFileSync(path, content);
  const env = { PLEIAD_URL: node.url, ...environment };
  let child;
  const result = new Promise((resolve) => {
    child = execFile(process.execPath, [pleiadScript(), 'load', index, path, ...flags], { env }, (error, out, err) =>
      resolve({ code: error?.code ?? 0, out, err }),
    );
    child.stdin.end(name === '-' ? content : undefined);
  });
  return Object.assign(result, { child });
}

const numbered = (count) => Array.from({ length: count }, (_, n) => `{"n":${n}}\n`).join('');

async function expectEachOnce(count) {
  const { aggregations } = await node.http.ok('POST', `/${index}/_search`, {
    size: 0,
    aggs: { n: { stats: { field: 'n' } } },
  });
  expect(aggregations.n).toMatchObject({ count, sum: (count * (count - 1)) / 2 });
}

it('loads a gzipped export, with types that can be searched', async () => {
  const csv = '\ufeffStars;;\r\n;;\r\nname;magnitude;zone\r\nMerope;4;007\r\nAlcyone;2,87;012\r\nMerope;4,18;007\r\n';
  expect(await load('stars.csv.gz', gzipSync(csv), ['--id', 'name'])).toMatchObject({
    code: 0,
    out: `Loaded 3 rows into [${index}]; 1 of them replaced a document with the same id.\n`,
  });
  const { hits } = await node.http.ok('POST', `/${index}/_search`, { query: { range: { magnitude: { gt: 4.1 } } } });
  expect(hits.hits).toMatchObject([{ _id: 'Merope', _source: { name: 'Merope', magnitude: 4.18, zone: '007' } }]);
});

it("reports its own refusals and the node's in the order of their lines, without escape codes", async () => {
  await node.http.ok('PUT', `/${index}`, { mappings: { properties: { seen: { type: 'date' }, n: { type: 'long' } } } });
  const { code, out, err } = await load('-', 'n,seen\n0,2024-01-02\n\n7,soon\n\x1b[2J,2024-01-02\n1,\n');
  expect([code, out]).toEqual([2, `Loaded 2 rows into [${index}]; 2 refused.\n`]);
  expect(err).toMatch(/\nline 4: failed to parse field \[seen\].*\nline 5: \[\\x1b\[2J\] in column \[n\]/);
  await expectEachOnce(2);
});

it('counts what a pipeline drops', async () => {
  await node.http.ok('PUT', '/_ingest/pipeline/few', { processors: [{ drop: { if: 'ctx.n > 1' } }] });
  const { code, out } = await load('a.ndjson', numbered(3), ['--pipeline', 'few']);
  expect([code, out]).toEqual([0, `Loaded 2 rows into [${index}]; 1 dropped by a pipeline.\n`]);
});

it('says once that the index is at fault, and fails for an empty file', async () => {
  expect(await load('a.csv', '')).toMatchObject({ code: 1, err: 'pleiad: the file has no rows\n' });
  index = 'Stars';
  const { code, err } = await load('a.ndjson', numbered(3));
  expect([code, err]).toEqual([1, expect.stringMatching(/^pleiad: Invalid index name \[Stars\].*\n$/)]);
});

describe('through a proxy with TLS', () => {
  const BUSY = { status: 429, error: { type: 'es_rejected_execution_exception', reason: 'the queue is full' } };
  let authority;
  let proxy;
  let environment;
  /** Answers a bulk request with a status and a body, or with nothing to cut the connection. */
  let onBulk;
  let bulks;

  const forward = (body) => node.http.request('POST', `/${index}/_bulk`, body);

  beforeAll(async () => {
    authority = await Authority.create();
    const { certificate, key } = await authority.issue();
    proxy = createServer({ cert: readFileSync(certificate), key: readFileSync(key) }, async (request, response) => {
      const body = await text(request);
      const reply = await (request.url.endsWith('_bulk')
        ? onBulk(body, ++bulks, request.headers)
        : node.http.request(request.method, request.url));
      if (reply === undefined) response.destroy();
      else response.writeHead(reply.status).end(JSON.stringify(reply.body));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    environment = { PLEIAD_URL: `https://127.0.0.1:${proxy.address().port}`, PLEIAD_CA: authority.certificate };
  });
  beforeEach(() => {
    bulks = 0;
  });
  afterAll(async () => {
    proxy?.close();
    await authority?.dispose();
  });

  it('trusts only the authority that it is given, and prints no password', async () => {
    const flags = ['--user', 'ada:s3cret'];
    const untrusting = await load('a.ndjson', numbered(1), flags, { ...environment, PLEIAD_CA: '' });
    expect([untrusting.code, untrusting.err, bulks]).toEqual([1, expect.stringContaining('with --ca'), 0]);

    let authorization;
    onBulk = (_body, _count, headers) => {
      authorization = headers.authorization;
      return { status: 401 };
    };
    const refused = await load('a.ndjson', numbered(1), flags, environment);
    expect([refused.code, refused.err, authorization]).toEqual([
      1,
      expect.stringContaining('401'),
      `Basic ${btoa('ada:s3cret')}`,
    ]);
    expect(JSON.stringify([untrusting, refused])).not.toContain('s3cret');
  });

  it('sends no row to a port that wanted TLS', async () => {
    const { code, out, err } = await load('a.ndjson', numbered(1), [
      '--url',
      environment.PLEIAD_URL.replace('s:', ':'),
    ]);
    expect([code, out]).toEqual([1, `Loaded 0 rows into [${index}].\n`]);
    expect(err).toContain('its URL begins with https://');
  });

  it('sends again just what was turned away', async () => {
    onBulk = async (body, count) => {
      if (count === 1) return { status: 429, body: BUSY };
      if (count > 2) return forward(body);
      const reply = await forward(body.split('\n').slice(2).join('\n'));
      reply.body.items.unshift({ create: BUSY });
      return reply;
    };
    expect((await load('a.ndjson', numbered(5), [], environment)).code).toBe(0);
    await expectEachOnce(5);
  });

  it('gives up on a node that stays busy, and can go on from there', async () => {
    onBulk = (body, count) => (count === 1 ? forward(body) : { status: 429, body: BUSY });
    const { code, err } = await load('a.ndjson', numbered(5003), ['--retries', '1'], environment);
    expect([code, bulks]).toEqual([1, 3]);
    expect(err).toMatch(/the queue is full\nStopped after line 5000\. .* --skip 5000\n$/);
    expect((await load('a.ndjson', numbered(5003), ['--skip', '5000'])).code).toBe(0);
    await expectEachOnce(5003);
  });

  it('does not repeat a batch whose answer was lost', async () => {
    onBulk = async (body) => void (await forward(body));
    const { code, out, err } = await load('a.ndjson', numbered(3), [], environment);
    expect([code, out, bulks]).toEqual([1, `Loaded 0 rows into [${index}]; 3 in doubt.\n`, 1]);
    expect(err).toContain('3 of the rows from line 1 to line 3 may or may not have been loaded');
  });

  it('halves a batch that is too large', async () => {
    onBulk = (body) => (body.length > 100 ? { status: 413 } : forward(body));
    const { code, err } = await load('a.ndjson', `${numbered(9)}{"a":"${'x'.repeat(100)}"}`, [], environment);
    expect([code, err]).toEqual([2, 'line 10: the row is larger than the node accepts\n']);
    await expectEachOnce(9);
  });

  it('accounts for the batch under way when it is interrupted', async () => {
    onBulk = (body) => {
      loading.child.kill('SIGINT');
      return forward(body);
    };
    const loading = load('a.ndjson', numbered(5003), [], environment);
    expect(await loading).toMatchObject({ code: 1, err: expect.stringMatching(/interrupted\n.* --skip 5000\n$/) });
    await expectEachOnce(5000);
  });
});

describe('credentials', () => {
  const connectionOf = (flags, environment = {}) =>
    parseLoadOptions(['stars', 'a.csv', ...flags], environment).connection;

  it.each([
    [['-u', 'ada'], { PLEIAD_PASSWORD: 'p:w', PLEIAD_API_KEY: 'unused' }, `Basic ${btoa('ada:p:w')}`],
    [[], { PLEIAD_USER: 'ada', PLEIAD_PASSWORD: 'pw' }, `Basic ${btoa('ada:pw')}`],
    [['--url', 'http://ada:p%40w@localhost:1'], {}, `Basic ${btoa('ada:p@w')}`],
    [['--api-key', 'id:key'], {}, `ApiKey ${btoa('id:key')}`],
    [[], { PLEIAD_API_KEY: 'aWQ6a2V5\n' }, 'ApiKey aWQ6a2V5'],
  ])('come from %j and %j', (flags, environment, authorization) => {
    expect(connectionOf(flags, environment)).toMatchObject({ authorization, url: { username: '', password: '' } });
  });

  it.each([
    [['--url', 'ada:s3cret@localhost']],
    [['--url', 'http://ada:s3cret/@localhost']],
    [['--password=s3cret']],
    [['--user', 'ada', 's3cret']],
    [['--api-key', 's3cret\nkey']],
  ])('are not in the complaint about %j', (flags) => {
    expect(() => connectionOf(flags)).toThrow(/^(?!.*s3cret).*see pleiad load --help/s);
  });
});
