import { status } from '@grpc/grpc-js';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connect } from '#shared/client/index.js';
import { eventually } from '../harness/eventually.js';
import { basic, HttpClient } from '../harness/http-client.js';
import { startCluster } from '../harness/process-cluster.js';

const PASSWORD = 'seven sisters';
let cluster, admin, reader, writer, owner;

const clientOf = (authorization) => new HttpClient(admin.url, { authorization });
const statusOf = async (client, ...request) => (await client.request(...request)).status;
const indicesOf = ({ hits }) => [...new Set(hits.hits.map((hit) => hit._index))].sort();

async function addUser(name, privileges, names = ['open*']) {
  await admin.ok('PUT', `/_security/role/${name}`, {
    cluster: ['manage_own_api_key'],
    indices: [{ names, privileges }],
  });
  await admin.ok('PUT', `/_security/user/${name}`, { password: PASSWORD, roles: [name] });
  return clientOf(basic(name, PASSWORD));
}

beforeAll(async () => {
  cluster = await startCluster({
    nodes: { store: 'master,data,ingest', coordinator: 'coordinator', gateway: 'gateway' },
    settings: { 'security.password': 'root password', 'security.cluster_secret': 'a secret that the nodes share' },
  });
  admin = cluster.http;
  const documents = ['open', 'open-2', 'vault'].flatMap((index) => [
    { index: { _index: index, _id: '1' } },
    { tag: index },
  ]);
  await admin.ok('POST', '/_bulk?refresh', documents);
  await admin.ok('PUT', '/vault/_alias/door');
  reader = await addUser('reader', ['read']);
  writer = await addUser('writer', ['write']);
  owner = await addUser('owner', ['admin']);
});
afterAll(() => cluster.dispose());

describe('authentication', () => {
  it.each([
    ['no credentials', {}],
    ['a wrong password', { authorization: basic('reader', 'wrong') }],
    ['an unknown user', { authorization: basic('nobody', PASSWORD) }],
    ["the cluster's own name", { authorization: basic('_system', '') }],
    ['another scheme', { authorization: 'Bearer x' }],
  ])('challenges %s', async (_name, headers) => {
    const response = await fetch(admin.url, { headers });
    expect(response.status).toBe(401);
    expect(response.headers.get('www-authenticate')).toContain('Basic');
    expect((await response.json()).error.type).toBe('security_exception');
  });

  it('follows a change of password, and a disabled user, at once', async () => {
    const before = await addUser('changing', ['read']);
    await before.ok('PUT', '/_security/user/_password', { password: 'another one' });
    expect(await statusOf(before, 'GET', '/')).toBe(401);
    const after = clientOf(basic('changing', 'another one'));
    expect((await after.ok('GET', '/_security/_authenticate')).username).toBe('changing');
    await admin.ok('PUT', '/_security/user/changing/_disable');
    expect(await statusOf(after, 'GET', '/')).toBe(401);
  });

  it('gives gRPC the same answers', async () => {
    const search = async (authorization, index) => {
      const client = connect(cluster.node('coordinator').grpcAddress, { authorization });
      try {
        return await client.search.search({ indices: { expressions: [index] } });
      } finally {
        client.close();
      }
    };
    await expect(search(undefined, 'open')).rejects.toMatchObject({ code: status.UNAUTHENTICATED });
    await expect(search(basic('reader', PASSWORD), 'vault')).rejects.toMatchObject({ code: status.PERMISSION_DENIED });
    const { hits } = await search(basic('reader', PASSWORD), '*');
    expect(hits.map(({ index }) => index).sort()).toEqual(['open', 'open-2']);
  });
});

describe('rights', () => {
  const lookup = { terms: { 'tag.keyword': { index: 'vault', id: '1', path: 'tag' } } };
  const like = { more_like_this: { like: [{ _index: 'vault', _id: '1' }] } };

  it.each([
    ['GET', '/vault/_search'],
    ['GET', '/door/_search'],
    ['GET', '/open,vault/_count'],
    ['GET', '/%3Cvault%3E/_search'],
    ['GET', '/vault/_doc/1'],
    ['GET', '/door/_source/1'],
    ['GET', '/vault/_mapping'],
    ['GET', '/vault/_termvectors/1'],
    ['GET', '/vault/_field_caps?fields=*'],
    ['GET', '/vault/_explain/1?q=tag:vault'],
    ['POST', '/vault/_pit?keep_alive=1m'],
    ['POST', '/open/_search', { query: lookup }],
    ['POST', '/open/_search', { query: like }],
    ['POST', '/open/_search', { aggs: { seen: { filter: lookup } } }],
    ['PUT', '/vault/_doc/2', {}],
    ['DELETE', '/vault'],
    ['PUT', '/vault/_alias/open-door'],
    ['PUT', '/open-3', { aliases: { vault2: {} } }],
    ['POST', '/vault/_clone/open-copy'],
    ['POST', '/_reindex', { source: { index: 'vault' }, dest: { index: 'open-copy' } }],
    ['POST', '/_reindex', { source: { index: 'open' }, dest: { index: 'vault' } }],
    ['POST', '/vault/_delete_by_query', { query: { match_all: {} } }],
    ['GET', '/_cluster/state?local'],
    ['GET', '/_cat/shards'],
    ['GET', '/_nodes'],
    ['PUT', '/_cluster/settings', { persistent: { 'cluster.routing.allocation.enable': 'none' } }],
    ['PUT', '/_ingest/pipeline/mine', { processors: [] }],
    ['GET', '/_snapshot'],
    ['GET', '/_security/user'],
    ['PUT', '/_security/user/reader/_password', { password: 'taken over' }],
  ])('refuses %s %s %j to the admin of other indices', async (...request) => {
    expect(await statusOf(owner, ...request)).toBe(403);
  });

  it('keeps reading, writing and managing apart', async () => {
    expect(await statusOf(reader, 'PUT', '/open/_doc/9', {})).toBe(403);
    expect(await statusOf(writer, 'PUT', '/open-new/_doc/9?refresh', { tag: 'new' })).toBe(201);
    expect(await statusOf(writer, 'GET', '/open-new/_doc/9')).toBe(403);
    expect(await statusOf(writer, 'POST', '/open-new/_update/9?_source=true', { doc: {} })).toBe(403);
    expect(await statusOf(writer, 'POST', '/open-new/_update/9', { doc: { tag: 'newer' } })).toBe(200);
    expect(await statusOf(writer, 'DELETE', '/open-new')).toBe(403);
    expect(await statusOf(owner, 'DELETE', '/open-new')).toBe(200);
  });

  it('narrows wildcards', async () => {
    expect(indicesOf(await reader.ok('GET', '/_search'))).toEqual(['open', 'open-2']);
    expect(indicesOf(await reader.ok('GET', '/d*,v*/_search'))).toEqual([]);
    expect(Object.keys(await reader.ok('GET', '/_mapping')).sort()).toEqual(['open', 'open-2']);
    expect(JSON.stringify(await reader.ok('GET', '/_resolve/index/*'))).not.toMatch(/vault|door/);
  });

  it('lets a right on an alias hold through it alone', async () => {
    const guest = await addUser('guest', ['read'], ['door']);
    expect(indicesOf(await guest.ok('GET', '/door/_search'))).toEqual(['vault']);
    expect((await guest.ok('GET', '/door/_doc/1')).found).toBe(true);
    expect(await statusOf(guest, 'GET', '/vault/_search')).toBe(403);
  });

  it('judges each item of a multi-request', async () => {
    const both = ['open', 'vault'];
    const { responses } = await reader.ok(
      'POST',
      '/_msearch',
      both.flatMap((index) => [{ index }, {}]),
    );
    expect(responses.map((response) => response.status)).toEqual([200, 403]);
    const { docs } = await reader.ok('POST', '/_mget', { docs: both.map((_index) => ({ _index, _id: '1' })) });
    expect(docs).toMatchObject([{ found: true }, { error: { type: 'security_exception' } }]);
    const { items } = await writer.ok(
      'POST',
      '/_bulk',
      both.map((_index) => ({ delete: { _index, _id: '7' } })),
    );
    expect(items.map((item) => item.delete.status)).toEqual([404, 403]);
  });

  it('checks where a pipeline or a script sends a document', async () => {
    await admin.ok('PUT', '/_ingest/pipeline/divert', { processors: [{ set: { field: '_index', value: 'vault' } }] });
    expect(await statusOf(writer, 'PUT', '/open/_doc/8?pipeline=divert', {})).toBe(403);
    const copy = {
      source: { index: 'open' },
      dest: { index: 'open-2' },
      script: "ctx._index = 'vault'; ctx._id = '8'",
    };
    expect(await statusOf(owner, 'POST', '/_reindex', copy)).toBe(403);
    expect(await statusOf(admin, 'GET', '/vault/_doc/8')).toBe(404);
  });

  it('keeps a scroll and a point in time to their owner, while the right lasts', async () => {
    const passing = await addUser('passing', ['read']);
    const { _scroll_id: scrollId } = await passing.ok('GET', '/open*/_search?scroll=1m&size=1');
    const { id } = await passing.ok('POST', '/open/_pit?keep_alive=1m');
    const statuses = async (client) => [
      await statusOf(client, 'POST', '/_search/scroll', { scroll_id: scrollId, scroll: '1m' }),
      await statusOf(client, 'POST', '/_search', { pit: { id } }),
    ];
    expect(await statuses(reader)).toEqual([403, 403]);
    await reader.request('DELETE', '/_search/scroll/_all');
    expect(await statuses(passing)).toEqual([200, 200]);
    await admin.ok('PUT', '/_security/role/passing', {});
    expect(await statuses(passing)).toEqual([403, 403]);
  });
});

describe('API keys', () => {
  it("have no more than both their limits and their owner's rights, until invalidated", async () => {
    const limits = { one: { indices: [{ names: ['open', 'vault'], privileges: ['read'] }] } };
    const { id, encoded } = await owner.ok('POST', '/_security/api_key', { name: 'narrow', role_descriptors: limits });
    const keyed = clientOf(`ApiKey ${encoded}`);
    expect(indicesOf(await keyed.ok('GET', '/_search'))).toEqual(['open']);
    expect(await statusOf(keyed, 'PUT', '/open/_doc/2', {})).toBe(403);
    expect(await statusOf(keyed, 'POST', '/_security/api_key', { name: 'wider' })).toBe(403);
    expect((await reader.ok('DELETE', '/_security/api_key', { ids: [id] })).invalidated_api_keys).toEqual([]);
    await owner.ok('DELETE', '/_security/api_key', { ids: [id] });
    expect(await statusOf(keyed, 'GET', '/')).toBe(401);
  });

  it('expire', async () => {
    const { encoded } = await reader.ok('POST', '/_security/api_key', { name: 'brief', expiration: '1ms' });
    await eventually(async () => expect(await statusOf(clientOf(`ApiKey ${encoded}`), 'GET', '/')).toBe(401));
  });

  it('outlast a restart with their users, and show in no log or reply', async () => {
    const { encoded, api_key: secret } = await reader.ok('POST', '/_security/api_key', { name: 'lasting' });
    const paths = ['/_cluster/state', '/_security/user', '/_security/api_key'];
    const shown = JSON.stringify(await Promise.all(paths.map((path) => admin.ok('GET', path))));
    const logged = cluster.nodes.map((node) => node.output).join('');
    for (const text of [secret, PASSWORD, 'root password', 'digest']) expect(shown + logged).not.toContain(text);

    await Promise.all(cluster.nodes.map((node) => node.kill()));
    await Promise.all(cluster.nodes.map((node) => node.start()));
    await eventually(
      async () => expect((await clientOf(`ApiKey ${encoded}`).ok('GET', '/open/_doc/1')).found).toBe(true),
      60_000,
    );
    expect(await statusOf(reader, 'GET', '/vault/_doc/1')).toBe(403);
  });
});
