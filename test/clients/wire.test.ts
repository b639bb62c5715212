// What clients expect of HTTP itself. These requests are raw, since `fetch` adds headers and undoes compression.
import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

const JSON_TYPE = { 'content-type': 'application/json' };
const FORM_TYPE = { 'content-type': 'application/x-www-form-urlencoded' };

let node;

beforeAll(async () => {
  node = await startNodeProcess({ 'http.reported_version': '7.17.9' });
  const lines = [10, 2_000, 200_000].flatMap((_id) => [{ index: { _id } }, { text: 'a '.repeat(_id / 2) }]);
  await node.http.ok('POST', '/sizes/_bulk?refresh', lines);
});
afterAll(() => node?.dispose());

async function send(method, path, headers = {}, body: string | Buffer = '') {
  const sent = request(node.url + path, { method, headers: { ...headers, 'content-length': Buffer.byteLength(body) } });
  const [response] = await once(sent.end(body), 'response');
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, text: String(bytes) };
}

it('reports the version that it is told to, beside its own', async () => {
  const { version } = await node.http.ok('GET', '/');
  expect(version).toMatchObject({ number: '7.17.9', pleiad: expect.stringMatching(/^\d+\.\d+\.\d+/) });
});

it.each(['/', '/missing', '/_no/_such/_path', '/_cat/health', '/%zz'])('names the product at %s', async (path) => {
  expect((await send('GET', path)).headers['x-elastic-product']).toBe('Elasticsearch');
});

it.each([8, 9])('speaks the vendor media type of version %i', async (version) => {
  const type = `application/vnd.elasticsearch+json; compatible-with=${version}`;
  const { status, headers } = await send('POST', '/sizes/_count', { 'content-type': type, accept: type }, '{}');
  expect([status, headers['content-type']]).toEqual([200, type.replace(' ', '')]);
});

it('takes a body with a GET, and shapes the reply', async () => {
  const query = JSON.stringify({ query: { ids: { values: ['10'] } } });
  const { text } = await send('GET', '/sizes/_search?filter_path=hits.hits._id&pretty', JSON_TYPE, query);
  expect(text).toBe(`${JSON.stringify({ hits: { hits: [{ _id: '10' }] } }, null, 2)}\n`);
  expect((await node.http.ok('GET', '/sizes/_stats/store?human'))._all.total.store.size).toMatch(/b$/);
});

it('answers HEAD with a status alone', async () => {
  const paths = ['/', '/sizes', '/sizes/_doc/2000', '/sizes/_source/10', '/sizes/_doc/0', '/none', '/_alias/none'];
  const replies = await Promise.all(paths.map((path) => send('HEAD', path, { 'accept-encoding': 'gzip' })));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200, 404, 404, 404]);
  expect(replies.map(({ text }) => text).join('')).toBe('');
});

describe('gzip', () => {
  it('is read', async () => {
    const { text } = await send('POST', '/sizes/_count', { ...JSON_TYPE, 'content-encoding': 'gzip' }, gzipSync('{}'));
    expect(JSON.parse(text).count).toBe(3);
  });

  it.each([
    [2_000, 'gzip'],
    [200_000, 'br, GZIP;q=0.5'],
  ])('is written for %i bytes to a client that accepts "%s"', async (size, accepted) => {
    const { headers, bytes } = await send('GET', `/sizes/_source/${size}`, { 'accept-encoding': accepted });
    expect(headers['content-encoding']).toBe('gzip');
    expect(JSON.parse(String(gunzipSync(bytes))).text).toHaveLength(size);
  });

  it.each([
    [10, 'gzip'],
    [2_000, 'identity'],
    [2_000, 'gzip;q=0.0, br'],
  ])('is not written for %i bytes to a client that accepts "%s"', async (size, accepted) => {
    const { text } = await send('GET', `/sizes/_source/${size}`, { 'accept-encoding': accepted });
    expect(JSON.parse(text).text).toHaveLength(size);
  });
});

describe.each([{}, FORM_TYPE])('a body that is labelled %j', (label) => {
  it('is read as JSON, with nothing decoded', async () => {
    const source = '{"sum":"1+1%20&=2"}';
    await send('PUT', '/curl/_doc/1', label, source);
    expect((await send('GET', '/curl/_source/1')).text).toBe(source);
    await node.http.ok('DELETE', '/curl');
  });

  it.each(['origin', 'referer', 'sec-fetch-site'])('is refused with the %s of a browser', async (name) => {
    const value = name === 'sec-fetch-site' ? 'same-origin' : node.url;
    expect((await send('POST', '/page/_doc', { ...label, [name]: value }, '{}')).status).toBe(406);
    expect((await send('HEAD', '/page')).status).toBe(404);
  });
});

it('refuses a body that is labelled as something else', async () => {
  expect((await send('POST', '/sizes/_count', { 'content-type': 'application/yaml' }, '{}')).status).toBe(406);
});

it('names the cause when curl -d has joined the lines of a bulk', async () => {
  expect((await send('POST', '/curl/_bulk', FORM_TYPE, '{"index":{}}{"a":1}')).text).toContain('--data-binary');
});
