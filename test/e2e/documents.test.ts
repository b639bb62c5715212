import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

const MAPPINGS = { properties: { pages: { type: 'long' }, isbn: { type: 'keyword', store: true } } };

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
});
beforeEach(() => create('books'));
afterEach(() => http.ok('DELETE', '/*'));
afterAll(() => node?.dispose());

function create(name, settings = {}, mappings = MAPPINGS) {
  return http.ok('PUT', `/${name}`, {
    settings: { number_of_replicas: 0, refresh_interval: -1, ...settings },
    mappings,
  });
}

const statusOf = async (method, path, body?) => (await http.request(method, path, body)).status;
const textOf = async (path) => (await fetch(node.url + path)).text();
const count = async (index = 'books') => (await http.ok('GET', `/${index}/_count`)).count;

async function refusal(method, path, body?) {
  const reply = await http.request(method, path, body);
  return `${reply.status} ${reply.body.error?.type}: ${reply.body.error?.reason}`;
}

async function bulkOutcomes(body) {
  const { items } = await http.ok('POST', '/books/_bulk', body);
  return items.flatMap(Object.values).map(({ status, result, error }) => `${status} ${result ?? error.type}`);
}

describe('a document', () => {
  it('is created, replaced and deleted', async () => {
    const head = { _index: 'books', _id: '1', _primary_term: 1 };
    const _shards = { total: 1, successful: 1, failed: 0 };
    expect(await http.request('PUT', '/books/_doc/1', { pages: 1 })).toEqual({
      status: 201,
      body: { ...head, _shards, _version: 1, _seq_no: 0, result: 'created' },
    });
    expect(await http.ok('PUT', '/books/_doc/1', { pages: 2 })).toMatchObject({ _version: 2, result: 'updated' });
    const found = { ...head, _version: 2, _seq_no: 1, found: true, _source: { pages: 2 } };
    expect(await http.ok('GET', '/books/_doc/1')).toEqual(found);
    expect(await statusOf('HEAD', '/books/_doc/1')).toBe(200);

    expect(await http.ok('DELETE', '/books/_doc/1')).toMatchObject({ _version: 3, result: 'deleted' });
    expect(await http.request('DELETE', '/books/_doc/1')).toMatchObject({ status: 404, body: { result: 'not_found' } });
    expect(await http.request('GET', '/books/_doc/1')).toMatchObject({ status: 404, body: { found: false } });
    expect([await statusOf('HEAD', '/books/_doc/1'), await statusOf('GET', '/books/_source/1')]).toEqual([404, 404]);
  });

  it.each(['_create/1', '_doc/1?op_type=create'])('is created only once by %s', async (path) => {
    expect(await statusOf('PUT', `/books/${path}`, {})).toBe(201);
    expect(await refusal('PUT', `/books/${path}`, {})).toBe(
      '409 version_conflict_engine_exception: [1]: version conflict, document already exists (current version [1])',
    );
  });

  it('gets an id, and an index, if it has none', async () => {
    const [first, second] = [
      await http.ok('POST', '/new/_doc', { n: 1 }),
      await http.ok('POST', '/new/_doc', { n: 2 }),
    ];
    expect(first._id).toMatch(/^[\w-]{20}$/);
    expect(await http.ok('GET', `/new/_source/${first._id}`)).toEqual({ n: 1 });
    expect(await http.ok('GET', `/new/_source/${second._id}`)).toEqual({ n: 2 });
  });

  it.each(['from the buffer', 'from a segment'])('comes back %s as it was sent, or in parts', async (where) => {
    const path = encodeURIComponent('a/b é+"');
    const source = '{ "pages": 9223372036854775807, "isbn": "x", "by": {"name": "Zoë", "rating": 1.10} }';
    await http.ok('PUT', `/books/_doc/${path}?refresh=${where === 'from a segment'}`, source);
    expect(await textOf(`/books/_source/${path}`)).toBe(source);
    expect(await textOf(`/books/_source/${path}?_source_includes=by&_source_excludes=*.name`)).toBe(
      '{"by":{"rating":1.10}}',
    );
    const { _id, _source, fields } = await http.ok('GET', `/books/_doc/${path}?stored_fields=isbn`);
    expect([_id, _source, fields]).toEqual(['a/b é+"', undefined, { isbn: ['x'] }]);
  });

  it('is found by a get at once, and by all else after a refresh', async () => {
    await http.ok('PUT', '/books/_doc/1', {});
    const statuses = [await statusOf('GET', '/books/_doc/1'), await statusOf('GET', '/books/_doc/1?realtime=false')];
    expect([...statuses, await count()]).toEqual([200, 404, 0]);
    expect(await http.ok('PUT', '/books/_doc/2?refresh=true', {})).toMatchObject({ forced_refresh: true });
    expect(await count()).toBe(2);
  });

  it('waits for a refresh without forcing one', async () => {
    const waiting = http.ok('PUT', '/books/_doc/1?refresh=wait_for', {});
    await expect.poll(() => statusOf('HEAD', '/books/_doc/1'), { timeout: 30_000 }).toBe(200);
    expect(await Promise.race([waiting, count()])).toBe(0);
    await http.ok('POST', '/books/_refresh');
    expect(await waiting).not.toHaveProperty('forced_refresh');
    expect(await count()).toBe(1);
  });

  it('lies in the shard that its routing names', async () => {
    await create('routed', { number_of_shards: 5 }, { _routing: { required: true } });
    expect(await refusal('PUT', '/routed/_doc/1', {})).toMatch(/^400 routing_missing_exception/);
    await http.ok('PUT', '/routed/_doc/1?routing=5', { n: 1 });
    await http.ok('POST', '/routed/_update/1?routing=5&refresh', { doc: { n: 2 } });
    expect(await http.ok('GET', '/routed/_doc/1?routing=5')).toMatchObject({ _routing: '5', _source: { n: 2 } });
    expect(await statusOf('GET', '/routed/_doc/1?routing=4')).toBe(404);
    expect(await http.ok('GET', '/routed/_count?routing=5')).toMatchObject({ count: 1, _shards: { total: 1 } });
  });
});

describe('a condition', () => {
  it('on the sequence number lets one of several racing writes through', async () => {
    await http.ok('PUT', '/books/_doc/1', {});
    const racing = [1, 2, 3].map((pages) => statusOf('PUT', '/books/_doc/1?if_seq_no=0&if_primary_term=1', { pages }));
    expect((await Promise.all(racing)).sort()).toEqual([200, 409, 409]);
    expect(await statusOf('POST', '/books/_update/1?if_seq_no=0&if_primary_term=1', { doc: {} })).toBe(409);
    expect(await statusOf('DELETE', '/books/_doc/1?if_seq_no=1&if_primary_term=2')).toBe(409);
    expect(await statusOf('DELETE', '/books/_doc/1?if_seq_no=1&if_primary_term=1')).toBe(200);
  });

  it('on an external version holds beyond a delete', async () => {
    const put = (version, type = 'external') =>
      statusOf('PUT', `/books/_doc/1?version=${version}&version_type=${type}`, {});
    expect([await put(5), await put(5), await put(5, 'external_gte'), await put(4, 'external_gte')]).toEqual([
      201, 409, 200, 409,
    ]);
    await http.ok('DELETE', '/books/_doc/1?version=8&version_type=external&refresh');
    expect([await put(7), await put(9), await statusOf('GET', '/books/_doc/1?version=8')]).toEqual([409, 201, 409]);
  });
});

describe('an update', () => {
  const update = (body, query = '') => http.ok('POST', `/books/_update/1${query}`, body);

  it('merges objects, replaces the rest, and keeps how numbers are spelled', async () => {
    await http.ok('PUT', '/books/_doc/1', '{"pages":9223372036854775807,"by":{"a":1.0,"b":2},"list":[1,2]}');
    const reply = await update({ doc: { by: { b: null }, list: [3] } }, '?_source=list');
    expect(reply).toMatchObject({ result: 'updated', _version: 2, get: { _source: { list: [3] } } });
    expect(await textOf('/books/_source/1')).toBe('{"pages":9223372036854775807,"by":{"a":1.0,"b":null},"list":[3]}');
  });

  it('writes nothing if nothing changes, unless it is told to', async () => {
    await http.ok('PUT', '/books/_doc/1', { pages: 1 });
    expect(await update({ doc: { pages: 1 } })).toMatchObject({ result: 'noop', _version: 1, _shards: { total: 0 } });
    expect(await update({ doc: { pages: 1 }, detect_noop: false })).toMatchObject({ result: 'updated', _version: 2 });
  });

  it.each([
    [{ upsert: { pages: 2 } }, 2],
    [{ doc_as_upsert: true }, 1],
  ])('creates a missing document only with %j', async (option, pages) => {
    expect(await refusal('POST', '/books/_update/1', { doc: {} })).toMatch(/^404 document_missing_exception/);
    expect(await update({ doc: { pages: 1 }, ...option })).toMatchObject({ result: 'created' });
    expect(await http.ok('GET', '/books/_source/1')).toEqual({ pages });
  });

  it('loses none of many at once', async () => {
    const fields = Array.from({ length: 12 }, (_, i) => [`f${i}`, i]);
    const set = (field) => update({ doc: Object.fromEntries([field]), doc_as_upsert: true }, '?retry_on_conflict=12');
    await Promise.all(fields.map(set));
    expect(await http.ok('GET', '/books/_doc/1')).toMatchObject({ _version: 12, _source: Object.fromEntries(fields) });
  });
});

it('gets many documents in the order asked, each failing alone', async () => {
  await http.ok('PUT', '/books/_doc/1', { pages: 1, isbn: 'x' });
  const docs = [{ _id: 2 }, { _index: 'absent', _id: 1 }, { _id: 1, _source: ['isbn'] }];
  expect((await http.ok('POST', '/books/_mget', { docs })).docs).toEqual([
    { _index: 'books', _id: '2', found: false },
    { _index: 'absent', _id: '1', error: expect.objectContaining({ type: 'index_not_found_exception' }) },
    expect.objectContaining({ _id: '1', _source: { isbn: 'x' } }),
  ]);
});

describe('a bulk', () => {
  it('applies its items in order, and a bad one fails alone', async () => {
    const items = [
      ['{"index":{"_id":"1"}}\n{"pages":1}', '201 created'],
      ['{"index":{"_id":"1"}}\n{"pages":"many"}', '400 mapper_parsing_exception'],
      ['{"index":{}}\n{"pages":', '400 mapper_parsing_exception'],
      ['{"index":{}}\n', '400 action_request_validation_exception'],
      ['{"create":{"_id":"1"}}\n{}', '409 version_conflict_engine_exception'],
      ['{"index":{"_index":"Upper"}}\n{}', '400 invalid_index_name_exception'],
      ['{"index":{"pipeline":"absent"}}\n{}', '400 illegal_argument_exception'],
      ['{"update":{"_id":"1"}}\n{"dock":{}}', '400 x_content_parse_exception'],
      ['{"update":{"_id":"1"}}\n{"doc":{"pages":1}}', '200 noop'],
      ['{"delete":{"_id":"1"}}', '200 deleted'],
      ['{"update":{"_id":"1"}}\n{"doc":{}}', '404 document_missing_exception'],
      ['{"create":{"_id":"1"}}\n{"pages":3}', '201 created'],
    ];
    expect(await bulkOutcomes(items.map(([lines]) => `${lines}\n`).join(''))).toEqual(items.map((item) => item[1]));
    await http.ok('POST', '/books/_refresh');
    expect((await http.ok('GET', '/books/_search?version')).hits.hits).toMatchObject([
      { _version: 3, _source: { pages: 3 } },
    ]);
  });

  it.each([
    ['Windows line ends', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte order mark', (text) => `\ufeff${text}`],
    ['blank lines', (text) => `\n${text.replaceAll('\n', '\n \n')}`],
    ['no last line end', (text) => text.trimEnd()],
    ['all of those', (text) => `\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n').trimEnd()}`],
    ['a second byte order mark, where two were joined', (text) => text.replaceAll('{"index"', '\ufeff$&')],
  ])('reads a file with %s like a clean one', async (_, save) => {
    const clean = '{"index":{"_id":"1"}}\n{"isbn":"é"}\n{"index":{"_id":"2"}}\n{"pages":2}\n';
    expect(await bulkOutcomes(save(clean))).toEqual(['201 created', '201 created']);
    expect([await textOf('/books/_source/1'), await textOf('/books/_source/2')]).toEqual([
      '{"isbn":"é"}',
      '{"pages":2}',
    ]);
  });

  it('names a JSON array as what it cannot read', async () => {
    expect(await refusal('POST', '/books/_bulk', '[\n{"pages":1}\n]\n')).toMatch(/^400 .* found a JSON array/);
  });

  it('names bare carriage returns as what it cannot read', async () => {
    expect(await refusal('POST', '/books/_bulk', '{"index":{}}\r{}\r')).toMatch(/^400 .* not a bare carriage return/);
  });

  it.each([
    [
      { upsert: {} },
      'Malformed action/metadata line [3], expected one of [create, delete, index, update] but found [upsert]',
    ],
    [{ index: { _idd: 1 } }, 'Action/metadata line [3] contains an unknown parameter [_idd]'],
  ])('writes nothing if it has the action %j', async (action, reason) => {
    const lines = [{ index: { _id: '1' } }, {}, action, {}];
    expect(await refusal('POST', '/books/_bulk', lines)).toBe(`400 illegal_argument_exception: ${reason}`);
    expect(await statusOf('HEAD', '/books/_doc/1')).toBe(404);
  });
});

it.each([
  ['?refersh', {}, 'illegal_argument_exception: request [/books/_doc/1] contains unrecognized parameter: [refersh]'],
  ['?refresh=soon', {}, 'illegal_argument_exception: Unknown value for refresh: [soon].'],
  ['?version=0', {}, 'action_request_validation_exception: Validation Failed: 1: illegal version value [0]'],
  ['?if_seq_no=0', {}, 'action_request_validation_exception: Validation Failed: 1: ifSeqNo is set, but primary term'],
  ['', undefined, 'parse_exception: request body is required'],
  ['', '[1]', 'mapper_parsing_exception: failed to parse'],
  [
    '',
    { pages: 'x' },
    "mapper_parsing_exception: failed to parse field [pages] of type [long] in document with id '1'",
  ],
])('refuses a write with "%s" and %j, and keeps the old document', async (query, body, reason) => {
  await http.ok('PUT', '/books/_doc/1', { pages: 1 });
  expect(await refusal('PUT', `/books/_doc/1${query}`, body)).toContain(`400 ${reason}`);
  expect(await http.ok('GET', '/books/_doc/1')).toMatchObject({ _version: 1, _source: { pages: 1 } });
});
