import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCluster } from '../harness/process-cluster.js';

let cluster;
const ok = (...request) => cluster.http.ok(...request);
const statusOf = async (...request) => (await cluster.http.request(...request)).status;
const upTo = (length) => Array.from({ length }, (_, i) => i);
const settingsOf = async (index) => (await ok('GET', `/${index}/_settings`))[index].settings.index;

async function refusal(...request) {
  const { status, body } = await cluster.http.request(...request);
  expect(status).toBeLessThan(500);
  return `${body.error.reason} ${body.error.caused_by?.reason ?? ''}`;
}

beforeAll(async () => {
  cluster = await startCluster({ nodes: { master: 'master,gateway', data: 'data,coordinator' } });
});
afterAll(() => cluster.dispose());

describe('templates', () => {
  it('apply by order if they are legacy, and give way to an index template', async () => {
    await ok('PUT', '/_template/high', {
      index_patterns: 'old-*',
      order: 2,
      settings: { priority: 2, refresh_interval: null },
    });
    await ok('PUT', '/_template/low', {
      index_patterns: 'old-*',
      settings: { index: { priority: 1, number_of_shards: 2, refresh_interval: '9s' } },
      aliases: { '{index}-view': {} },
    });
    await ok('PUT', '/_index_template/newer', { index_patterns: 'old-new*' });
    await ok('POST', '/old-1/_doc?refresh', { a: 1 });
    await ok('PUT', '/old-new');

    const settings = await settingsOf('old-1');
    expect([settings.priority, settings.number_of_shards, settings.refresh_interval]).toEqual(['2', '2', undefined]);
    expect((await ok('GET', '/old-1-view/_count')).count).toBe(1);
    expect((await settingsOf('old-new')).number_of_shards).toBe('1');
    const { metadata } = await ok('GET', '/_cluster/state/metadata');
    expect(metadata.templates.high.settings).toEqual({ index: { priority: '2', refresh_interval: null } });
    expect(metadata.index_template.index_template.newer.index_patterns).toEqual(['old-new*']);
  });

  it('for all indices pass over hidden ones', async () => {
    await ok('PUT', '/_template/all', { index_patterns: '*', settings: { priority: 7 } });
    await ok('PUT', '/_template/hide', { index_patterns: 'secret*', settings: { hidden: true } });
    await Promise.all([ok('PUT', '/shown'), ok('PUT', '/secret'), ok('PUT', '/hid', { settings: { hidden: true } })]);
    await ok('DELETE', '/_template/all');
    const settings = await Promise.all(['shown', 'secret', 'hid'].map(settingsOf));
    expect(settings.map(({ priority }) => priority)).toEqual(['7', undefined, undefined]);
  });

  it('make the index that was simulated, and keep their components sound', async () => {
    const analysis = { analyzer: { plain: { tokenizer: 'whitespace' } } };
    await ok('PUT', '/_component_template/words', { template: { settings: { analysis } } });
    await ok('PUT', '/_index_template/books', {
      index_patterns: 'books-*',
      composed_of: ['words', 'custom'],
      ignore_missing_component_templates: ['custom'],
      template: {
        mappings: { properties: { 'title.main': { type: 'text', analyzer: 'plain' } } },
        aliases: { '<{index}-{now/d{yyyy}}>': {} },
      },
    });
    const { template } = await ok('POST', '/_index_template/_simulate_index/books-1');
    await ok('PUT', '/books-1');
    expect((await ok('GET', '/books-1/_mapping'))['books-1'].mappings).toEqual(template.mappings);
    expect(await settingsOf('books-1')).toMatchObject(template.settings.index);
    expect(await statusOf('GET', `/books-1-${new Date().getUTCFullYear()}/_count`)).toBe(200);

    expect(await refusal('PUT', '/_component_template/words', { template: {} })).toMatch(/invalid .* \[books\]/);
    expect(await refusal('DELETE', '/_component_template/w*')).toMatch(/in use by index templates \[books\]/);
  });

  it.each([
    [{ index_patterns: '*-1' }, /same priority/],
    [{ index_patterns: 'x', composed_of: ['none'] }, /\[none\] that do not exist/],
    [{ index_patterns: 'x y' }, /must not contain a space/],
    [{ index_patterns: 'x', templates: {} }, /unknown field \[templates\]/],
    [{ index_patterns: 'x', template: { settings: { shards: 1 } } }, /unknown setting \[index.shards\]/],
    [{ index_patterns: 'x', template: { mappings: { properties: { a: 1 } } } }, /Failed to parse mapping/],
    [{ index_patterns: 'x', data_stream: {}, template: { aliases: { a: {} } } }, /\[aliases\] are not supported/],
    [
      {
        index_patterns: 'x',
        data_stream: {},
        template: { mappings: { properties: { '@timestamp': { type: 'long' } } } },
      },
      /is of type \[long\]/,
    ],
  ])('refuse %j', async (body, reason) => {
    expect(await refusal('PUT', '/_index_template/bad', body)).toMatch(reason);
  });

  it('can forbid a write to create an index', async () => {
    await ok('PUT', '/_index_template/manual', { index_patterns: 'manual', allow_auto_create: false });
    expect(await refusal('POST', '/manual/_doc', {})).toMatch(/\[manual\] forbids/);
  });
});

describe('a data stream', () => {
  const backing = (generation) => `.ds-events-${String(generation).padStart(6, '0')}`;
  const describeStream = async () => (await ok('GET', '/_data_stream/events')).data_streams[0];

  it('is created once by the first writes, and takes only new documents with one timestamp', async () => {
    const mappings = { properties: { '@timestamp': { type: 'date_nanos' } } };
    await ok('PUT', '/_index_template/events', { index_patterns: 'events*', data_stream: {}, template: { mappings } });
    await Promise.all(
      upTo(4).map((day) => ok('POST', '/events/_doc?refresh', { '@timestamp': `2020-01-0${day + 1}` })),
    );
    expect(await describeStream()).toMatchObject({
      generation: 1,
      template: 'events',
      indices: [{ index_name: backing(1) }],
    });

    expect(await refusal('POST', '/events/_doc', { a: 1 })).toMatch(/\[@timestamp\] is missing/);
    expect(await refusal('POST', '/events/_doc', { '@timestamp': [1, 2] })).toMatch(/single value/);
    expect(await refusal('PUT', '/events/_doc/1', { '@timestamp': 1 })).toMatch(/op_type of create/);
    expect(await refusal('PUT', '/events-2')).toMatch(/data streams only/);
  });

  it('rolls over, and reports on all its indices', async () => {
    expect(await ok('POST', '/events/_rollover')).toMatchObject({ old_index: backing(1), new_index: backing(2) });
    expect((await ok('POST', '/events/_doc?refresh', { '@timestamp': '2019' }))._index).toBe(backing(2));
    const stats = await ok('GET', '/_data_stream/%2A/_stats');
    const { store } = (await ok('GET', '/events/_stats/store'))._all.total;
    expect(stats.data_streams).toEqual([
      {
        data_stream: 'events',
        backing_indices: 2,
        store_size_bytes: store.size_in_bytes,
        maximum_timestamp: Date.UTC(2020, 0, 4),
      },
    ]);
  });

  it('keeps its template and its write index until it is deleted', async () => {
    expect(await refusal('DELETE', '/_index_template/events')).toMatch(/in use/);
    expect(await refusal('PUT', '/_index_template/plain', { index_patterns: 'ev*', priority: 1 })).toMatch(
      /no longer match/,
    );
    expect(await refusal('DELETE', `/${backing(2)}`)).toMatch(/is the write index/);
    expect(await statusOf('DELETE', '/events')).toBe(404);
    await ok('DELETE', '/event*');
    await ok('DELETE', `/${backing(1)}`);
    expect((await describeStream()).indices.map((index) => index.index_name)).toEqual([backing(2)]);

    await ok('DELETE', '/_data_stream/events');
    expect(await statusOf('GET', '/_data_stream/events?expand_wildcards=all')).toBe(404);
    expect(await statusOf('HEAD', `/${backing(2)}`)).toBe(404);
  });
});

describe('a rollover', () => {
  const roll = (target, conditions, query = '') => ok('POST', `/${target}/_rollover${query}`, { conditions });

  it('needs one maximum and every minimum, and is noted on the old index', async () => {
    await ok('PUT', '/shop-9', { settings: { number_of_shards: 2 }, aliases: { shop: {} } });
    await ok(
      'POST',
      '/shop/_bulk?refresh',
      upTo(20).flatMap((n) => [{ index: { _id: n } }, { n }]),
    );
    const conditions = { max_docs: 20, max_primary_shard_docs: 20, max_primary_shard_size: '1gb', max_age: '120m' };
    expect(await roll('shop', conditions, '?dry_run')).toMatchObject({
      rolled_over: false,
      new_index: 'shop-000010',
      conditions: {
        '[max_docs: 20]': true,
        '[max_primary_shard_docs: 20]': false,
        '[max_primary_shard_size: 1gb]': false,
        '[max_age: 2h]': false,
      },
    });
    expect((await roll('shop', { ...conditions, min_age: '1h' })).rolled_over).toBe(false);
    expect(await refusal('POST', '/shop/_rollover/shop-9?dry_run')).toMatch(/already exists/);
    expect(await refusal('POST', '/shop/_rollover', { conditions: { max_doc: 1 } })).toMatch(/unknown .* \[max_doc\]/);
    expect(await roll('shop', conditions)).toMatchObject({ rolled_over: true, shards_acknowledged: true });

    const { metadata } = await ok('GET', '/_cluster/state/metadata/shop-9');
    expect(metadata.indices['shop-9'].rollover_info.shop.met_conditions).toEqual({ max_docs: '20' });
    expect((await ok('GET', '/shop/_count')).count).toBe(0);
  });

  it('resolves date math in the names that it is given', async () => {
    const dated = encodeURIComponent('<dated-{now/d{yyyy}}-1>');
    const year = new Date().getUTCFullYear();
    expect((await ok('PUT', `/${dated}`, { aliases: { dated: {} } })).index).toBe(`dated-${year}-1`);
    expect((await roll('dated')).new_index).toBe(`dated-${year}-000002`);
  });

  it.each(['busy', 'events-busy'])('of %s happens once among rivals, and fails no write', async (target) => {
    if (target === 'busy') await ok('PUT', '/busy-1', { aliases: { busy: { is_write_index: true } } });
    const write = (query = '') => ok('POST', `/${target}/_doc${query}`, { '@timestamp': 1 });
    let written = 0;
    let isRolling = true;
    const writers = upTo(3).map(async () => {
      for (; isRolling; written++) await write();
    });

    const rolledFrom = [];
    for (let round = 0; round < 3; round++, written++) {
      await write('?refresh');
      const replies = await Promise.all(upTo(4).map(() => roll(target, { max_docs: 1 })));
      rolledFrom.push(...replies.filter((reply) => reply.rolled_over).map((reply) => reply.old_index));
    }
    isRolling = false;
    await Promise.all(writers);

    await ok('POST', `/${target}/_refresh`);
    const { count, _shards: shards } = await ok('GET', `/${target}/_count`);
    expect(rolledFrom.length).toBeGreaterThanOrEqual(3);
    expect([count, shards.total]).toEqual([written, rolledFrom.length + 1]);
    expect(new Set(rolledFrom).size).toBe(rolledFrom.length);
  });
});
