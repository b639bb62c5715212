// Requests as Elasticsearch 5 and 6 took them, and as their tutorials still show them.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

const NAMES = { properties: { name: { type: 'keyword' } } };

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  await http.ok('PUT', '/staff/employee/1?refresh', { name: 'Ada' });
  await http.ok('PUT', '/posts/blog/1?refresh', { name: 'Ada' });
});
afterAll(() => node?.dispose());

const statusOf = async (...request) => (await http.request(...request)).status;
const reasonOf = async (...request) => (await http.request(...request)).body.error.reason;
const indicesOf = ({ hits }) => hits.hits.map(({ _index }) => _index).sort();

async function warningOf(method, path, body?) {
  const response = await fetch(node.url + path, { method, body, headers: { 'content-type': 'application/json' } });
  expect(response.ok).toBe(true);
  return response.headers.get('warning');
}

describe('a typed path', () => {
  it('takes a document through its life', async () => {
    expect(await statusOf('PUT', '/life/cat/1/_create', { lives: 9 })).toBe(201);
    expect(await statusOf('PUT', '/life/cat/1/_create', { lives: 9 })).toBe(409);
    await http.ok('POST', '/life/cat/1/_update', { doc: { lives: 8 } });
    await http.ok('POST', '/life/_doc/1/_update', { script: 'ctx._source.lives--' });
    expect(await http.ok('GET', '/life/cat/1/_source')).toEqual({ lives: 7 });
    expect(await http.ok('GET', '/life/_doc/1')).toMatchObject({ _version: 3 });
    expect(await http.ok('DELETE', '/life/cat/1')).toMatchObject({ result: 'deleted' });
    expect(await statusOf('HEAD', '/life/cat/1')).toBe(404);
    const { _id } = await http.ok('POST', '/life/cat/', { lives: 1 });
    expect(await statusOf('HEAD', `/life/cat/${_id}`)).toBe(200);
  });

  it.each(['employee', '_doc'])('reads by the type %s', async (type) => {
    const query = { query: { match: { name: 'ada' } } };
    const at = (api) => `/staff/${type}/${api}`;
    expect(indicesOf(await http.ok('GET', at('_search?q=name:ada')))).toEqual(['staff']);
    expect(indicesOf(await http.ok('POST', at('_search'), query))).toEqual(['staff']);
    expect(indicesOf(await http.ok('POST', at('_search/template'), { source: query }))).toEqual(['staff']);
    expect(indicesOf((await http.ok('POST', at('_msearch'), [{}, query])).responses[0])).toEqual(['staff']);
    expect(await http.ok('GET', at('_count'))).toMatchObject({ count: 1 });
    expect(await http.ok('POST', at('_validate/query'), query)).toMatchObject({ valid: true });
    expect(await http.ok('POST', at('1/_explain'), query)).toMatchObject({ matched: true });
    expect(await http.ok('GET', at('1/_termvectors'))).toMatchObject({ found: true });
    expect(await http.ok('POST', at('_mget'), { ids: ['1'] })).toMatchObject({ docs: [{ found: true }] });
    expect(Object.keys((await http.ok('GET', at('_mapping'))).staff.mappings)).toEqual([type]);
  });

  it('is answered with a warning, which a path of today is not', async () => {
    const warning = /^299 Elasticsearch-\S+ "\[types removal\] [^"]+"$/;
    expect(await warningOf('GET', '/staff/employee/1')).toMatch(warning);
    expect(await warningOf('GET', '/staff/_doc/_search')).toMatch(warning);
    expect(await warningOf('POST', '/warned/_bulk', '{"index":{"_type":"_doc"}}\n{}\n')).toMatch(warning);
    expect(await warningOf('POST', '/warned/_bulk', '{"index":{}}\n{}\n')).toBeNull();
    expect(await warningOf('GET', '/staff/_doc/1')).toBeNull();
  });

  it.each([
    ['GET', '/_ml/jobs/1', 400],
    ['POST', '/staff/_serach', 400],
    ['PUT', '/staff/_dco/1', 400],
    ['POST', '/_cat/indices', 405],
    ['DELETE', '/staff/employee', 405],
  ])('is not what %s %s is taken for', async (method, path, status) => {
    expect(await http.request(method, path)).toMatchObject({ status, body: { error: expect.stringContaining(path) } });
  });
});

describe('a second type', () => {
  it.each([
    ['PUT', '/staff/manager/1', { name: 'Bo' }],
    ['POST', '/staff/manager/1/_update', { doc: { name: 'Bo' } }],
    ['DELETE', '/staff/manager/1', undefined],
    ['PUT', '/staff/_mapping/manager', { properties: {} }],
  ])('is refused by name in %s %s', async (...request) => {
    expect(await reasonOf(...request)).toMatch(/^index \[staff\] has the type \[employee\].*\[manager\]/);
    expect(await http.ok('GET', '/staff/employee/1')).toMatchObject({ _version: 1, _source: { name: 'Ada' } });
  });

  it('finds none of the documents of the first', async () => {
    expect(await statusOf('GET', '/staff/manager/1')).toBe(404);
    expect(await statusOf('GET', '/staff/manager/1/_explain?q=ada')).toBe(404);
    expect(await http.ok('POST', '/staff/manager/_delete_by_query?q=ada')).toMatchObject({ deleted: 0 });
    expect(indicesOf(await http.ok('GET', '/staff,posts/blog/_search'))).toEqual(['posts']);
    expect(indicesOf(await http.ok('GET', '/_all/blog,employee/_search?q=ada'))).toEqual(['posts', 'staff']);
  });

  it('fails alone in a bulk, whose first type the index takes', async () => {
    const lines = ['a', 'b', '_doc', 'a'].flatMap((_type) => [{ index: { _type, _id: 1 } }, { _type_was: _type }]);
    const { items } = await http.ok('POST', '/mixed/_bulk', lines);
    expect(items.map(({ index }) => index.status)).toEqual([201, 400, 200, 200]);
  });

  it('loses a race with the first', async () => {
    const statuses = await Promise.all(['a', 'b', 'c', 'd'].map((type) => statusOf('PUT', `/race/${type}/1`, {})));
    expect(statuses.sort()).toEqual([201, 400, 400, 400]);
  });

  it('is refused through an alias, in a clone and after a restart', async () => {
    await http.ok('PUT', '/kept', { mappings: { first: NAMES }, aliases: { door: {} } });
    expect(await statusOf('PUT', '/door/second/1', {})).toBe(400);
    await http.ok('PUT', '/kept/_block/write');
    await http.ok('POST', '/kept/_clone/copy', { settings: { 'index.blocks.write': null } });
    await node.kill();
    await node.start();
    expect(await reasonOf('PUT', '/copy/second/1', {})).toContain('has the type [first]');
  });
});

describe('a mapping', () => {
  it.each(['tweet', '_doc'])('may be under the type %s', async (type) => {
    const index = `mapped-${type}`;
    await http.ok('PUT', `/${index}?include_type_name=true`, { mappings: { [type]: NAMES } });
    await http.ok('PUT', `/${index}/_mapping/${type}`, { properties: { a: { type: 'long' } } });
    await http.ok('PUT', `/${index}/${type}/_mapping`, { [type]: { properties: { b: { type: 'long' } } } });
    const { mappings } = (await http.ok('GET', `/${index}/_mapping`))[index];
    expect(Object.keys(mappings.properties)).toEqual(['a', 'b', 'name']);
  });

  it('may be under a type in a legacy template', async () => {
    await http.ok('PUT', '/_template/old', { template: 'old-*', mappings: { events: NAMES } });
    await http.ok('POST', '/old-1/events', {});
    expect(await http.ok('GET', '/old-1/_mapping')).toEqual({ 'old-1': { mappings: NAMES } });
  });

  it('is refused with two types, or with a misspelt key', async () => {
    expect(await reasonOf('PUT', '/two', { mappings: { a: NAMES, b: NAMES } })).toContain('more than 1 type: [a, b]');
    expect(await reasonOf('PUT', '/two', { mappings: { propertes: NAMES.properties } })).toContain('propertes');
  });
});

it('takes a version as a condition', async () => {
  const path = '/versions/_doc/1';
  expect(await reasonOf('PUT', `${path}?version=1`, {})).toContain('document does not exist (expected version [1])');
  await http.ok('PUT', path, { n: 1 });
  expect(await http.ok('PUT', `${path}?version=1`, { n: 2 })).toMatchObject({ _version: 2 });
  expect(await reasonOf('PUT', `${path}?version=1`, {})).toContain('[2] is different than the one provided [1]');
  expect(await statusOf('PUT', `${path}?version=3`, {})).toBe(409);
  expect(await statusOf('POST', '/versions/_update/1?version=1', { doc: { n: 3 } })).toBe(409);
  expect(await http.ok('POST', '/versions/_update/1?version=2', { doc: { n: 3 } })).toMatchObject({ _version: 3 });
  const lines = [2, 3, 3].flatMap((version) => [{ index: { _id: 1, version } }, {}]);
  const { items } = await http.ok('POST', '/versions/_bulk', lines);
  expect(items.map(({ index }) => index.status)).toEqual([409, 200, 409]);
  expect(await statusOf('DELETE', `${path}?version=3`)).toBe(409);
  expect(await http.ok('DELETE', `${path}?version=4`)).toMatchObject({ _version: 5 });
  expect(await statusOf('PUT', `${path}?version=5`, {})).toBe(409);
});
