// Programs that move data in and out, as published.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pino from 'pino';
import pinoElasticsearch from 'pino-elasticsearch';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

const ELASTICDUMP = createRequire(import.meta.url).resolve('elasticdump/bin/elasticdump');

let node;
let http;
let folder;

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  folder = await mkdtemp(join(tmpdir(), 'pleiad-dump-'));
});
afterAll(() => Promise.all([node?.dispose(), folder && rm(folder, { recursive: true })]));

async function documentsOf(index, sort) {
  await http.ok('POST', `/${index}/_refresh`);
  const { hits } = await http.ok('GET', `/${index}/_search?size=100&sort=${sort}`);
  return hits.hits.map(({ _id, _routing, _source }) => ({ _id, _routing, _source }));
}

describe('elasticdump', () => {
  const dump = (input, output, ...flags) =>
    promisify(execFile)(process.execPath, [ELASTICDUMP, `--input=${input}`, `--output=${output}`, ...flags]);

  beforeAll(async () => {
    const analysis = { analyzer: { folded: { tokenizer: 'standard', filter: ['lowercase', 'asciifolding'] } } };
    await http.ok('PUT', '/source', {
      settings: { number_of_shards: 2, number_of_replicas: 0, analysis },
      mappings: { properties: { n: { type: 'long' }, name: { type: 'text', analyzer: 'folded' } } },
    });
    const lines = Array.from({ length: 25 }, (_, n) => [
      { index: { _id: `a/${n}`, routing: n % 2 === 0 ? 'even' : undefined } },
      { n, name: `Étoile ${n}` },
    ]);
    await http.ok('POST', '/source/_bulk?refresh', lines.flat());
  });

  it('copies settings and mappings, and documents by way of a file', async () => {
    const [source, copy, file] = [`${node.url}/source`, `${node.url}/copy`, join(folder, 'documents.json')];
    await Promise.all([dump(source, copy, '--type=settings'), dump(source, file, '--limit=10')]);
    await dump(source, copy, '--type=mapping');
    await dump(file, copy, '--limit=10', '--esCompress');

    expect(await documentsOf('copy', 'n')).toEqual(await documentsOf('source', 'n'));
    expect(await http.ok('GET', '/copy/_count?q=name:etoile')).toMatchObject({ count: 25, _shards: { total: 2 } });
  });

  it('copies documents through a point in time', async () => {
    await dump(`${node.url}/source`, `${node.url}/paged`, '--limit=10', '--searchAfter', '--pit');
    expect(await documentsOf('paged', 'n')).toEqual(await documentsOf('source', 'n'));
  });
});

describe('pino-elasticsearch', () => {
  beforeAll(() => http.ok('PUT', '/_index_template/streams', { index_patterns: ['stream'], data_stream: {} }));

  it.each([
    ['an index', { index: 'plain' }],
    ['a data stream', { index: 'stream', opType: 'create' }],
    ['a type of Elasticsearch 6', { index: 'typed', esVersion: 6 }],
  ])('logs to %s', async (_, options) => {
    const stream = pinoElasticsearch({ node: node.url, ...options });
    const log = pino(stream);
    const numbers = Array.from({ length: 30 }, (_, n) => n);
    for (const n of numbers) log.info({ n }, 'a line');
    const [stats] = await once(stream.end(), 'insert');

    expect(stats).toMatchObject({ successful: numbers.length, failed: 0 });
    const documents = await documentsOf(options.index, 'n');
    expect(documents.map(({ _source }) => _source)).toMatchObject(numbers.map((n) => ({ n, msg: 'a line' })));
  });
});
