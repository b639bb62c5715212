import { Client, credentials, makeGenericClientConstructor, Metadata, status } from '@grpc/grpc-js';
import { service as healthService } from 'grpc-health-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { SearchRequest } from '#proto/v1/search.js';
import { Action, connect, RefreshPolicy, WriteResult } from '#shared/client/index.js';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';

let cluster, client;
const upTo = (length) => Array.from({ length }, (_, i) => i);
const item = (n) => ({ action: Action.INDEX, index: 'stars', id: `${n}`, source: Buffer.from(`{"n":${n}}`) });
const stars = { indices: { expressions: ['stars'] } };
const searchStats = async () => (await cluster.http.ok('GET', '/stars/_stats/search'))._all.total.search;
const SLOW_QUERY = {
  script: { script: "int x = 0; for (int i = 0; i < 100000; i++) x += i; return x == doc['n'].value" },
};

async function collect(stream, into = []) {
  for await (const reply of stream) into.push(reply);
  return into;
}

beforeAll(async () => {
  cluster = await startCluster({ nodes: { master: 'master', front: 'gateway,coordinator', data: 'data' } });
  client = connect(cluster.node('front').grpcAddress);
  await client.indices.create({ index: 'stars', settings: '{"number_of_shards":2,"number_of_replicas":0}' });
});
afterAll(async () => {
  client.close();
  await cluster.dispose();
});

it('loads a stream of bulks, and answers each in order', async () => {
  const requests = upTo(30).map((page) => ({ items: upTo(100).map((i) => item(page * 100 + i)) }));
  const replies = await collect(
    client.streams.bulk([...requests, { items: [item(0)], refresh: RefreshPolicy.IMMEDIATE }]),
  );
  expect(replies.flatMap(({ items }) => items.map(({ id }) => Number(id)))).toEqual([...upTo(3000), 0]);
  expect(replies.at(-1).items[0]).toMatchObject({ result: WriteResult.UPDATED, version: 2 });
  await client.indices.refresh(stars);
  const { documents } = await client.documents.get({ items: [{ index: 'stars', id: '7' }] });
  expect(documents[0].source.toString()).toBe('{"n":7}');
});

it('ends a load at a request that fails whole, with the replies before it', async () => {
  const replies = [];
  const load = client.streams.bulk([{ items: [item(1)] }, { items: [item(2)] }, { items: [] }, { items: [item(-1)] }]);
  await expect(collect(load, replies)).rejects.toMatchObject({ code: status.INVALID_ARGUMENT });
  expect(replies).toHaveLength(2);
  expect((await client.documents.get({ items: [{ index: 'stars', id: '-1' }] })).documents[0].found).toBe(false);
});

it("passes on the failure of a load's own source", async () => {
  function* requests() {
    yield { items: [item(1)] };
    throw new Error('the file is gone');
  }
  await expect(collect(client.streams.bulk(requests()))).rejects.toThrow('the file is gone');
});

it('streams every hit, and frees the snapshot when the client leaves', async () => {
  const pages = await collect(client.streams.scroll({ ...stars, body: '{"size":700,"sort":"n"}' }));
  expect(pages.flatMap(({ hits }) => hits.map(({ id }) => Number(id)))).toEqual(upTo(3000));
  for await (const page of client.streams.scroll({ ...stars, body: '{"size":1}' })) if (page.hits.length > 0) break;
  await eventually(async () => expect((await searchStats()).scroll_current).toBe(0));
});

it.each([
  [() => client.search.search({ indices: { expressions: ['none'] } }), status.NOT_FOUND, 'index_not_found_exception'],
  [() => client.indices.create({ index: 'stars' }), status.ALREADY_EXISTS, 'resource_already_exists_exception'],
  [() => collect(client.streams.scroll({ body: '{"nope":1}' })), status.INVALID_ARGUMENT, 'parsing_exception'],
])('fails with a status and the whole failure: %#', async (call, code, type) => {
  await expect(call()).rejects.toMatchObject({ code, failure: { type } });
});

it.each([
  ['deadline', () => ({ timeoutMs: 200 }), status.DEADLINE_EXCEEDED],
  ['cancellation', () => ({ signal: AbortSignal.timeout(200) }), status.CANCELLED],
])('stops a search at its %s', async (_, options, code) => {
  const search = client.search.search({ ...stars, body: JSON.stringify({ query: SLOW_QUERY }) }, options());
  await expect(search).rejects.toMatchObject({ code });
  await eventually(async () => expect((await searchStats()).query_current).toBe(0), 5000);
});

it('blames a passed deadline, not the shards, if the node sees it before the client does', async () => {
  const bare = new Client(cluster.node('front').grpcAddress, credentials.createInsecure());
  const request = SearchRequest.create({ ...stars, body: JSON.stringify({ query: SLOW_QUERY }) });
  const encode = (message) => Buffer.from(SearchRequest.encode(message).finish());
  // As a header alone, the deadline starts no timer in the client.
  const headers = new Metadata();
  headers.set('grpc-timeout', '15m');
  for (let i = 0; i < 40; i++) {
    const failure = await new Promise((resolve) =>
      bare.makeUnaryRequest('/pleiad.v1.SearchService/Search', encode, String, request, headers, resolve),
    );
    expect(failure.code).toBe(status.DEADLINE_EXCEEDED);
  }
  bare.close();
  await eventually(async () => expect((await searchStats()).query_current).toBe(0), 5000);
});

it('reports a node of any role as serving, while it has a leader', async () => {
  const Health = makeGenericClientConstructor(healthService, 'Health');
  const health = new Health(cluster.node('data').grpcAddress, credentials.createInsecure());
  const check = () =>
    new Promise((resolve) => health.check({ service: '' }, (error, reply) => resolve(error ?? reply.status)));
  expect(await check()).toBe('SERVING');
  await cluster.node('master').kill();
  await eventually(async () => expect(await check()).toBe('NOT_SERVING'));
  health.close();
});
