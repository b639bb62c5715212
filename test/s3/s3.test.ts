import { once } from 'node:events';
import { createServer } from 'node:http';
import { ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { S3Store } from '#shared/repository/s3-store.js';
import { Settings } from '#shared/settings/setting.js';
import { pleiadScript, startNodeProcess } from '../harness/node-process.js';
import { documentsOf, loadDocuments } from '../harness/snapshots.js';
import { ACCESS_KEY, BUCKET, SECRET_KEY, startSeaweed } from './seaweed.js';

const WAIT = '?wait_for_completion=true';

let s3, node, other;

beforeAll(async () => {
  [s3, node, other] = await Promise.all([startSeaweed(), startNodeProcess(), startNodeProcess()]);
  await node.http.ok('PUT', '/logs', { settings: { number_of_shards: 2, number_of_replicas: 0 } });
  await loadDocuments(node.http, 'logs', 0, 2000);
});

afterAll(() => Promise.all([s3?.dispose(), node?.dispose(), other?.dispose()]));

const settingsOf = (name) => ({
  bucket: BUCKET,
  base_path: `/team/${name}/`,
  endpoint: s3.endpoint,
  access_key: ACCESS_KEY,
  secret_key: SECRET_KEY,
  chunk_size: '128kb',
});
const register = ({ http }, name, changes = {}) =>
  http.request('PUT', `/_snapshot/${name}`, { type: 's3', settings: { ...settingsOf(name), ...changes } });
const keysUnder = async (Prefix) =>
  ((await s3.client.send(new ListObjectsV2Command({ Bucket: BUCKET, Prefix }))).Contents ?? []).map(({ Key }) => Key);

/** Resolves to the URL of a server that lasts for one test. */
async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

it('takes incremental snapshots, restores one into another cluster, and frees what is unshared', async () => {
  const { http } = node;
  expect((await register(node, 'main')).status).toBe(200);
  await http.ok('PUT', `/_snapshot/main/one${WAIT}`);
  await http.ok('DELETE', '/logs/_doc/3');
  await loadDocuments(http, 'logs', 2000, 10);
  expect((await http.ok('PUT', `/_snapshot/main/two${WAIT}`)).snapshot.state).toBe('SUCCESS');
  const { incremental, total } = (await http.ok('GET', '/_snapshot/main/two/_status')).snapshots[0].stats;
  expect(incremental.size_in_bytes).toBeLessThan(total.size_in_bytes / 10);

  await http.ok('DELETE', '/_snapshot/main/one');
  expect(await keysUnder('team/main/blobs/')).toHaveLength(total.file_count);
  await register(other, 'main', { readonly: true });
  await other.http.ok('POST', `/_snapshot/main/two/_restore${WAIT}`);
  expect(await documentsOf(other.http, 'logs')).toEqual(await documentsOf(http, 'logs'));

  await http.ok('DELETE', '/_snapshot/main/two');
  expect(await keysUnder('team/main/')).toEqual(['team/main/root-4']);
});

it('fails a restore by the name of a damaged object', async () => {
  await register(node, 'hurt');
  await node.http.ok('PUT', `/_snapshot/hurt/s${WAIT}`, { indices: 'logs' });
  const [Key] = await keysUnder('team/hurt/blobs/');
  await s3.client.send(new PutObjectCommand({ Bucket: BUCKET, Key, Body: 'something else' }));
  const renaming = { rename_pattern: 'logs', rename_replacement: 'hurt' };
  const { body } = await node.http.request('POST', `/_snapshot/hurt/s/_restore${WAIT}`, renaming);
  expect(body.error.reason).toContain(`[${Key.replace('team/hurt/', '')}] fails its checksum`);
});

it('lets only one writer create an object', async () => {
  const store = new S3Store(new Settings(new Map(Object.entries(settingsOf('race')))));
  const won = await Promise.all(['a', 'b'].map((text) => store.create('root-1', Buffer.from(text))));
  expect(won.toSorted()).toEqual([false, true]);
  expect(String(await store.read('root-1'))).toBe(won[0] ? 'a' : 'b');
  expect([await store.read('none'), await store.sizeOf('none')]).toEqual([undefined, undefined]);
});

it('says what is wrong with a definition, and shows its secrets nowhere', async () => {
  const replies = [];
  for (const [changes, text] of [
    [{ secret_key: `${SECRET_KEY}-wrong` }, 'signature'],
    [{ access_key: `${ACCESS_KEY}-wrong` }, 'access key'],
    [{ bucket: 'no-such-bucket' }, 'bucket'],
    [{ base_path: 'team/../other' }, '[base_path]'],
    [{ endpoint: await serve((_, response) => response.writeHead(502).end('Bad gateway')) }, 'http 502'],
    [{ secret_key: null }, 'missing secret_key'],
    [{ secret_key: [SECRET_KEY, SECRET_KEY] }, 'secret_key'],
    [{ secret_key: { value: SECRET_KEY } }, 'secret_key'],
    [{ secret: SECRET_KEY }, 'unknown setting [secret]'],
    [{ access_key: `${ACCESS_KEY}\n` }, 'access_key'],
    [{ endpoint: null }, 'missing endpoint'],
    [{ endpoint: s3.endpoint.replace('//', `//me:${SECRET_KEY}@`) }, '[endpoint]'],
  ]) {
    replies.push(await register(node, 'wrong', changes));
    expect(replies.at(-1).body.error.reason.toLowerCase()).toContain(text);
  }

  await register(node, 'shown');
  expect((await node.http.ok('GET', '/_snapshot/shown')).shown.settings.bucket).toBe(BUCKET);
  for (const path of ['/_snapshot', '/_cluster/state', '/_nodes', '/_cat/repositories', '/_tasks?detailed']) {
    replies.push(await node.http.request('GET', path));
  }
  replies.push(await node.http.request('POST', '/_cluster/reroute?metric=_all'));
  expect(JSON.stringify(replies) + node.output).not.toMatch(new RegExp(`${ACCESS_KEY}|${SECRET_KEY}`));
});

it('takes neither credentials nor an address from the environment', async () => {
  const asked = [];
  const url = await serve((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  });
  const environment = [
    `AWS_ACCESS_KEY_ID=${ACCESS_KEY}`,
    `AWS_SECRET_ACCESS_KEY=${SECRET_KEY}`,
    'AWS_DEFAULTS_MODE=auto',
    `AWS_ENDPOINT_URL_S3=${url}`,
    `AWS_EC2_METADATA_SERVICE_ENDPOINT=${url}`,
    `AWS_CONTAINER_CREDENTIALS_FULL_URI=${url}`,
  ];
  const tempted = await startNodeProcess({}, ['env', ...environment, process.execPath, pleiadScript()]);
  onTestFinished(() => tempted.dispose());

  expect((await register(tempted, 'env', { access_key: null, secret_key: null })).status).toBe(400);
  expect((await register(tempted, 'env', { secret_key: 'wrong' })).status).toBe(500);
  expect((await register(tempted, 'env')).status).toBe(200);
  expect(asked).toEqual([]);
});
