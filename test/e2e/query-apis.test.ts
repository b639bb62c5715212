import { afterAll, beforeAll, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  await http.ok('PUT', '/people', { settings: { number_of_shards: 3 } });
  const people = [
    { name: 'ada', age: 36, follows: [{ name: 'alan' }, { name: 'grace' }] },
    { name: 'alan', age: 41 },
    { name: 'grace', age: 85 },
  ];
  await http.ok(
    'POST',
    '/people/_bulk?refresh',
    people.flatMap((person) => [{ index: { _id: person.name } }, person]),
  );
});
afterAll(() => node?.dispose());

const hitsOf = async (body, params = '') => (await http.ok('POST', `/people/_search${params}`, body)).hits.hits;
const idsOf = async (...request) => (await hitsOf(...request)).map(({ _id }) => _id).sort();

it('takes a query from the URL', async () => {
  expect(await idsOf({}, '?q=grace')).toEqual(['ada', 'grace']);
  expect(await http.ok('GET', '/people/_count?q=a*+age:>40&df=name&default_operator=AND')).toMatchObject({ count: 1 });
});

it('looks up terms in a document', async () => {
  const followedBy = (id) => ({ query: { terms: { name: { index: 'people', id, path: 'follows.name' } } } });
  expect(await idsOf(followedBy('ada'))).toEqual(['alan', 'grace']);
  expect(await idsOf(followedBy('nobody'))).toEqual([]);
});

it('says where a hit is from, why it scores, and which named queries it matches', async () => {
  const query = { match: { name: { query: 'ada', _name: 'who' } } };
  const [hit] = await hitsOf({ query, post_filter: { exists: { field: 'age', _name: 'aged' } }, explain: true });
  expect(hit).toMatchObject({ _shard: expect.stringMatching(/^\[people]\[\d]$/), matched_queries: ['who', 'aged'] });
  expect(hit._explanation.value).toBe(hit._score);
  expect(await http.ok('POST', '/people/_explain/ada', { query })).toMatchObject({
    matched: true,
    explanation: hit._explanation,
  });
  expect(await http.ok('POST', '/people/_explain/alan', { query })).toMatchObject({
    matched: false,
    explanation: { value: 0 },
  });
  expect((await fetch(`${node.url}/people/_explain/nobody?q=ada`)).status).toBe(404);
});

it('validates a query', async () => {
  const validate = (body, params = '') => http.ok('POST', `/people/_validate/query?explain${params}`, body);
  expect(await validate({}, '&q=name:ada+-age:41')).toMatchObject({
    valid: true,
    explanations: [{ index: 'people', explanation: '-age:[41 TO 41] name:ada' }],
  });
  expect((await validate({}, '&all_shards')).explanations).toHaveLength(3);
  expect(await validate({ query: { term: { age: 'old' } } })).toMatchObject({
    valid: false,
    explanations: [{ valid: false }],
  });
  expect(await validate({ query: { mach: {} } })).toEqual({ valid: false, error: expect.stringContaining('[mach]') });
});

it('refuses expensive queries where the cluster says so', async () => {
  const allow = (value) =>
    http.ok('PUT', '/_cluster/settings', { transient: { 'search.allow_expensive_queries': value } });
  await allow(false);
  await expect(idsOf({}, '?q=name:a*')).rejects.toThrow('search.allow_expensive_queries');
  await allow(null);
  expect(await idsOf({}, '?q=name:a*')).toEqual(['ada', 'alan']);
});
