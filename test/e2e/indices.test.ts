import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess({ 'node.name': 'alcyone' });
  http = node.http;
});
afterEach(() => http.ok('DELETE', '/*?expand_wildcards=all'));
afterAll(() => node?.dispose());

/** Refreshes only when told to, so that segments can be counted. */
function create(name, settings = {}, mappings = {}) {
  return http.ok('PUT', `/${name}`, {
    settings: { number_of_replicas: 0, refresh_interval: -1, ...settings },
    mappings,
  });
}

async function addSegment(index, ...ids) {
  const lines = ids.flatMap((id) => [{ index: { _id: id } }, { title: `book ${id}` }]);
  expect(await http.ok('POST', `/${index}/_bulk?refresh=true`, lines)).toMatchObject({ errors: false });
}

async function segmentsOf(index) {
  const { indices } = await http.ok('GET', `/${index}/_segments`);
  return Object.values(indices[index].shards[0][0].segments);
}

async function refusal(method, path, body?) {
  const reply = await http.request(method, path, body);
  return `${reply.status} ${reply.body.error?.type}: ${reply.body.error?.reason}`;
}

describe('an index', () => {
  it('is created, described and deleted', async () => {
    const mappings = { properties: { title: { type: 'text' } } };
    const created = await create('books', { number_of_shards: 2 }, mappings);
    expect(created).toEqual({ acknowledged: true, shards_acknowledged: true, index: 'books' });
    expect((await http.request('HEAD', '/books')).status).toBe(200);
    expect(await http.ok('GET', '/books')).toMatchObject({
      books: { aliases: {}, mappings, settings: { index: { number_of_shards: '2', provided_name: 'books' } } },
    });

    expect(await http.ok('DELETE', '/books')).toEqual({ acknowledged: true });
    expect((await http.request('HEAD', '/books')).status).toBe(404);
    expect((await http.request('HEAD', '/book*')).status).toBe(404);
    expect(await refusal('GET', '/books')).toBe('404 index_not_found_exception: no such index [books]');
  });

  it('exists even if the copies that were waited for do not start', async () => {
    const created = await http.ok('PUT', '/books?wait_for_active_shards=2&timeout=300ms');
    expect(created.shards_acknowledged).toBe(false);
    expect((await http.request('HEAD', '/books')).status).toBe(200);
  });

  it('starts empty under the name of one that was deleted', async () => {
    await create('books');
    await addSegment('books', 'a');
    await http.ok('DELETE', '/books');
    await create('books');
    expect((await http.ok('GET', '/books/_stats/docs'))._all.total.docs.count).toBe(0);
  });

  it('is created once', async () => {
    await create('books');
    expect(await refusal('PUT', '/books')).toMatch(/^400 resource_already_exists_exception/);
  });

  it.each([
    ['/Books', undefined, /invalid_index_name_exception.*lowercase/],
    ['/books', { setings: {} }, /parse_exception: unknown key \[setings\]/],
    ['/books', { settings: { shards: 2 } }, /unknown setting \[index.shards\]/],
    ['/books', { settings: { number_of_shards: 0 } }, /index.number_of_shards/],
    ['/books', { mappings: { properties: { title: { type: 'prose' } } } }, /mapper_parsing_exception.*prose/],
    ['/books', { mappings: { book: {}, author: {} } }, /more than 1 type/],
    ['/books', { aliases: { library: { colour: 'red' } } }, /unknown field \[colour\]/],
    ['/books?wait_for_active_shards=most', undefined, /most/],
    ['/books?shards=2', undefined, /unrecognized parameter: \[shards\]/],
  ])('is not created by PUT %s %j', async (path, body, why) => {
    const refused = await refusal('PUT', path, body);
    expect(refused).toMatch(/^400/);
    expect(refused).toMatch(why);
    expect(await http.ok('GET', '/_all')).toEqual({});
  });

  it('is kept if another that is to be deleted with it is missing', async () => {
    await create('books');
    expect(await refusal('DELETE', '/books,films')).toMatch(/^404.*\[films\]/);
    expect(await refusal('DELETE', '/,')).toMatch(/^40[04]/);
    expect(Object.keys(await http.ok('GET', '/_all'))).toEqual(['books']);
  });
});

describe('settings', () => {
  it('change, reset, and come back as strings', async () => {
    await create('books');
    const path = '/books/_settings/index.max_result_window?flat_settings';
    await http.ok('PUT', '/books/_settings', { settings: { index: { max_result_window: 5 } } });
    await http.ok('PUT', '/books/_settings?preserve_existing', { max_result_window: 6 });
    expect(await http.ok('GET', path)).toEqual({ books: { settings: { 'index.max_result_window': '5' } } });
    expect(await refusal('GET', '/books/_search?size=6')).toMatch(/^400/);

    await http.ok('PUT', '/books/_settings', { max_result_window: null });
    expect(await http.ok('GET', path)).toEqual({});
    expect(await http.ok('GET', `${path}&include_defaults`)).toEqual({
      books: { settings: {}, defaults: { 'index.max_result_window': '10000' } },
    });
  });

  it('are refused if fixed, unknown or absent', async () => {
    await create('books');
    expect(await refusal('PUT', '/books/_settings', { number_of_shards: 2 })).toMatch(/^400.*number_of_shards/);
    expect(await refusal('PUT', '/books/_settings', { colour: 'red' })).toMatch(/^400.*index.colour/);
    expect(await refusal('PUT', '/books/_settings', {})).toMatch(/^400.*no settings to update/);
  });
});

describe('a mapping', () => {
  const author = { properties: { name: { type: 'text', fields: { raw: { type: 'keyword' } } } } };

  it('takes new fields, and keeps the type of old ones', async () => {
    await create('books', {}, { properties: { author } });
    await http.ok('PUT', '/books/_mapping', { properties: { year: { type: 'short' } } });
    expect(await refusal('PUT', '/books/_mapping', { properties: { year: { type: 'ip' } } })).toMatch(/^400.*\[year\]/);
    expect(await http.ok('GET', '/books/_mapping')).toEqual({
      books: { mappings: { properties: { author, year: { type: 'short' } } } },
    });
  });

  it('shows single fields by their full names', async () => {
    await create('books', {}, { properties: { author } });
    const { books } = await http.ok('GET', '/books/_mapping/field/auth*,missing');
    expect(books.mappings).toEqual({
      'author.name': { full_name: 'author.name', mapping: author.properties },
      'author.name.raw': { full_name: 'author.name.raw', mapping: { raw: { type: 'keyword' } } },
    });
  });
});

describe('_analyze', () => {
  const tokensOf = async (path, body) => (await http.ok('POST', path, body)).tokens.map(({ token }) => token);

  it('uses a built-in analyzer, or that of a field', async () => {
    await create('books', {}, { properties: { title: { type: 'text', analyzer: 'whitespace' } } });
    expect(await tokensOf('/_analyze', { text: 'Seven Sisters!' })).toEqual(['seven', 'sisters']);
    expect(await tokensOf('/books/_analyze', { field: 'title', text: 'Seven Sisters!' })).toEqual([
      'Seven',
      'Sisters!',
    ]);
  });

  it('names what is missing', async () => {
    expect(await refusal('POST', '/_analyze', { analyzer: 'elvish', text: 'a' })).toMatch(/^400.*elvish/);
    expect(await refusal('POST', '/books/_analyze', { text: 'a' })).toMatch(/^404.*books/);
    expect(await refusal('POST', '/_analyze')).toMatch(/^400.*text is missing/);
  });
});

describe('upkeep', () => {
  it('refreshes the copies there are, and counts the unassigned without failing them', async () => {
    await create('books', { number_of_shards: 2, number_of_replicas: 1 });
    await http.ok('PUT', '/books/_doc/a', { title: 'Emma' });
    expect((await http.ok('GET', '/books/_count')).count).toBe(0);
    expect(await http.ok('POST', '/books/_refresh')).toEqual({ _shards: { total: 4, successful: 2, failed: 0 } });
    expect((await http.ok('GET', '/books/_count')).count).toBe(1);
  });

  it('commits segments on a flush', async () => {
    await create('books');
    await addSegment('books', 'a', 'b');
    const translog = async () => (await http.ok('GET', '/books/_stats/translog'))._all.total.translog;
    expect(await segmentsOf('books')).toMatchObject([{ num_docs: 2, committed: false }]);
    expect(await translog()).toMatchObject({ uncommitted_operations: 2 });

    await http.ok('POST', '/books/_flush');
    expect(await segmentsOf('books')).toMatchObject([{ num_docs: 2, committed: true }]);
    expect(await translog()).toMatchObject({ uncommitted_operations: 0 });
  });

  it('merges segments into one, without the documents that were replaced', async () => {
    await create('books');
    await addSegment('books', 'a', 'b');
    await addSegment('books', 'b', 'c');
    expect(await segmentsOf('books')).toMatchObject([{ num_docs: 1, deleted_docs: 1 }, { num_docs: 2 }]);
    await http.ok('POST', '/books/_forcemerge?max_num_segments=1');
    expect(await segmentsOf('books')).toMatchObject([{ num_docs: 3, deleted_docs: 0, committed: true }]);
  });

  it('refuses options that make no sense', async () => {
    expect(await refusal('POST', '/_flush?force&wait_if_ongoing=false')).toMatch(/^400.*wait_if_ongoing/);
    expect(await refusal('POST', '/_forcemerge?max_num_segments=0')).toMatch(/^400.*max_num_segments/);
    expect(await refusal('POST', '/_forcemerge?max_num_segments=1&only_expunge_deletes')).toMatch(/^400.*same time/);
  });
});

describe('_stats', () => {
  it('counts what was done to each index', async () => {
    await create('books');
    await create('films');
    await addSegment('books', 'a', 'b', 'c');
    await addSegment('films', 'a');
    await http.ok('DELETE', '/books/_doc/c?refresh=true');
    await http.ok('GET', '/books/_doc/a');
    await http.request('GET', '/books/_doc/z');
    await http.ok('GET', '/books/_search');

    const { _all, indices } = await http.ok('GET', '/_stats?level=shards&human');
    expect(_all.primaries.docs.count).toBe(3);
    expect(indices.books.total).toMatchObject({
      docs: { count: 2 },
      store: { size: expect.stringMatching(/^[\d.]+k?b$/) },
      indexing: { index_total: 3, delete_total: 1 },
      get: { exists_total: 1, missing_total: 1 },
      search: { query_total: 1 },
    });
    expect(indices.books.shards[0]).toMatchObject([{ routing: { primary: true }, seq_no: { max_seq_no: 3 } }]);
  });

  it('gives the sections asked for, and refuses others by name', async () => {
    expect(Object.keys((await http.ok('GET', '/_stats/docs,merge'))._all.total)).toEqual(['docs', 'merges']);
    expect(await refusal('GET', '/_stats/stroe')).toMatch(/^400.*\[stroe\] -> did you mean \[store\]/);
    expect(await refusal('GET', '/_stats?types=a')).toMatch(/^400.*\[types\]/);
  });
});

it('keeps indices, settings and mappings over a restart, and reports the recovery', async () => {
  await create('books', { max_result_window: 7 });
  await addSegment('books', 'a', 'b');
  const before = await http.ok('GET', '/books');
  await node.restart();
  await http.ok('GET', '/_cluster/health/books?wait_for_status=green');

  expect(await http.ok('GET', '/books')).toEqual(before);
  expect((await http.ok('GET', '/books/_recovery')).books.shards).toMatchObject([
    { id: 0, type: 'EXISTING_STORE', stage: 'DONE', target: { name: 'alcyone' } },
  ]);
});

it('shows the defaults of a field, and counts the analysis that indices use', async () => {
  const analysis = {
    filter: { short: { type: 'length', max: 3 } },
    analyzer: { own: { tokenizer: 'standard', filter: ['short', 'trim'] } },
  };
  const properties = { title: { type: 'text', analyzer: 'own' }, body: { type: 'text', analyzer: 'french' } };
  await create('books', { analysis }, { properties });
  const { books } = await http.ok('GET', '/books/_mapping/field/title?include_defaults');
  expect(books.mappings.title.mapping.title).toMatchObject({ analyzer: 'own', search_analyzer: 'own', store: false });
  const once = (name) => [{ name, count: 1, index_count: 1 }];
  expect((await http.ok('GET', '/_cluster/stats')).indices.analysis).toMatchObject({
    filter_types: once('length'),
    analyzer_types: once('custom'),
    built_in_filters: once('trim'),
    built_in_analyzers: once('french'),
    built_in_char_filters: [],
  });
});

it('can make query strings lenient', async () => {
  await create('books', {}, { properties: { year: { type: 'integer' } } });
  expect((await http.request('GET', '/books/_search?q=soon&df=year')).status).toBe(400);
  await http.ok('PUT', '/books/_settings', { 'index.query_string.lenient': true });
  expect((await http.ok('GET', '/books/_search?q=soon&df=year')).hits.hits).toEqual([]);
});
