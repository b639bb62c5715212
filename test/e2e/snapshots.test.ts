import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FORMAT_VERSION } from '#shared/repository/repository.js';
import { seal } from '#shared/runtime/sealed-file.js';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';
import { documentsOf, loadDocuments } from '../harness/snapshots.js';

const WAIT = '?wait_for_completion=true';
const SLOW = { chunk_size: '64kb', max_snapshot_bytes_per_sec: '1kb', max_restore_bytes_per_sec: '1kb' };

let folder, node, other, http;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-repo-'));
  await mkdir(join(folder, 'allowed'));
  const settings = { 'path.repo': join(folder, 'allowed') };
  [node, other] = await Promise.all([startNodeProcess(settings), startNodeProcess(settings)]);
  http = node.http;
  await create('base');
  await loadDocuments(http, 'base', 0, 2000);
});

afterAll(async () => {
  await Promise.all([node?.dispose(), other?.dispose()]);
  await rm(folder, { recursive: true, force: true });
});

const create = (index, shards = 1, rest = {}) =>
  http.ok('PUT', `/${index}`, { settings: { number_of_shards: shards, number_of_replicas: 0 }, ...rest });
const register = (name, settings = {}, client = http) =>
  client.ok('PUT', `/_snapshot/${name}`, { type: 'fs', settings: { location: name, ...settings } });
const take = async (path, body) => (await http.ok('PUT', `/_snapshot/${path}${WAIT}`, body)).snapshot;
const restore = (path, body, client = http) => client.request('POST', `/_snapshot/${path}/_restore${WAIT}`, body);
const as = (name) => ({ rename_pattern: '.+', rename_replacement: name });
const statusOf = async (path) => (await http.ok('GET', `/_snapshot/${path}/_status`)).snapshots[0];
const namesIn = async (path) => (await http.ok('GET', `/_snapshot/${path}`)).snapshots.map(({ snapshot }) => snapshot);
const pathIn = (...parts) => join(folder, 'allowed', ...parts);
const blobsIn = async (repository) => (await readdir(pathIn(repository, 'blobs'))).sort();

async function refused(reply, type, text = '') {
  expect((await reply).body.error).toMatchObject({ type, reason: expect.stringContaining(text) });
}

describe('a repository', () => {
  it('lies inside path.repo, links included', async () => {
    await mkdir(join(folder, 'allowed-not'));
    await symlink(join(folder, 'allowed-not'), pathIn('link'));
    await symlink(join(folder, 'nowhere'), pathIn('dangling'));
    const put = (location, query = '') =>
      http.request('PUT', `/_snapshot/out${query}`, { type: 'fs', settings: { location } });
    for (const location of ['../x', join(folder, 'allowed-not'), 'link', 'link/deeper']) {
      await refused(put(location), 'repository_exception', 'path.repo');
      await refused(put(location, '?verify=false'), 'repository_exception', 'path.repo');
    }
    await refused(put('dangling'), 'repository_exception');
    await refused(http.request('GET', '/_snapshot/out'), 'repository_missing_exception');

    await register('inner');
    await symlink(join(folder, 'allowed-not'), pathIn('inner', 'blobs'));
    const { state, failures } = await take('inner/s', { indices: 'base' });
    expect([state, failures[0].reason]).toEqual(['PARTIAL', expect.stringContaining('path.repo')]);
    expect(await readdir(join(folder, 'allowed-not'))).toEqual([]);
    expect((await readdir(folder)).sort()).toEqual(['allowed', 'allowed-not']);
  });

  it('refuses what it cannot honour', async () => {
    const put = (body) => http.request('PUT', '/_snapshot/bad', body);
    await refused(put({ type: 'gcs' }), 'repository_exception', '[gcs]');
    await refused(put({ type: 'fs' }), 'repository_exception', 'missing location');
    await refused(put({ type: 'fs', settings: { location: 'x', nope: 1 } }), 'illegal_argument_exception', '[nope]');
    await refused(put({ type: 's3', settings: { bucket: 'b' } }), 'repository_exception', 'missing endpoint');
    await mkdir(pathIn('foreign'));
    await writeFile(pathIn('foreign', 'index.latest'), '');
    await refused(put({ type: 'fs', settings: { location: 'foreign' } }), 'repository_exception', 'Elasticsearch');
  });
});

describe('snapshots', () => {
  it('share what has not changed, and a deletion frees only the rest', async () => {
    await register('steps', { chunk_size: '64kb' });
    await create('steps', 2);
    await loadDocuments(http, 'steps', 0, 2000);
    await take('steps/one', { indices: 'steps' });
    const first = await documentsOf(http, 'steps');
    await take('steps/same', { indices: 'steps' });
    expect((await statusOf('steps/same')).stats.incremental).toEqual({ file_count: 0, size_in_bytes: 0 });
    const firstBlobs = await blobsIn('steps');

    await http.ok('DELETE', '/steps/_doc/7');
    await loadDocuments(http, 'steps', 1990, 20);
    await take('steps/two', { indices: 'steps' });
    const { incremental, total } = (await statusOf('steps/two')).stats;
    expect(incremental.size_in_bytes).toBeLessThan(total.size_in_bytes / 10);
    await restore('steps/two', as('second'));
    expect(await documentsOf(http, 'second')).toEqual(await documentsOf(http, 'steps'));

    await take('steps/restored', { indices: 'second' });
    expect((await statusOf('steps/restored')).stats.incremental.file_count).toBe(0);
    await http.ok('PUT', '/_snapshot/steps/one/_clone/copy', { indices: '*' });
    await http.ok('DELETE', '/_snapshot/steps/one,same,t*,restored');
    expect(await namesIn('steps/_all')).toEqual(['copy']);
    expect(await blobsIn('steps')).toEqual(firstBlobs);
    await restore('steps/copy', as('first'));
    expect(await documentsOf(http, 'first')).toEqual(first);
    expect((await http.ok('PUT', '/first/_doc/0', { n: 0 }))._version).toBe(2);

    await writeFile(pathIn('steps', 'blobs', 'notes.txt'), 'not ours');
    await http.ok('DELETE', '/_snapshot/steps/copy');
    expect(await blobsIn('steps')).toEqual(['notes.txt']);
  });

  it('hold every write that was acknowledged before, and no gap, while writes go on', async () => {
    await register('live');
    await create('live');
    let written = 0;
    let isDone = false;
    const writing = (async () => {
      for (; !isDone && written < 9000; written += 10) await loadDocuments(http, 'live', written, 10);
    })();
    await eventually(async () => expect(written).toBeGreaterThan(50));
    const before = written;
    await take('live/s', { indices: 'live' });
    isDone = true;
    await writing;
    await restore('live/s', as('live-copy'));
    const restored = await documentsOf(http, 'live-copy');
    expect(restored.length).toBeGreaterThanOrEqual(before);
    expect(restored).toEqual((await documentsOf(http, 'live')).slice(0, restored.length));
  });

  it('show their progress, hold on to what they use, and are aborted by a deletion', async () => {
    await register('slow', SLOW);
    const waiting = http.request('PUT', `/_snapshot/slow/s${WAIT}`, { indices: 'base' });
    await eventually(async () => expect((await statusOf('slow')).stats.processed.file_count).toBeGreaterThan(0));
    expect(await statusOf('slow/s')).toMatchObject({ state: 'STARTED', shards_stats: { started: 1 } });
    await http.ok('PUT', '/_snapshot/slow/queued', { indices: 'base' });
    expect(await namesIn('slow/_current')).toEqual(['s', 'queued']);
    await refused(http.request('PUT', '/_snapshot/slow/s'), 'invalid_snapshot_name_exception', 'in-progress');
    await refused(http.request('DELETE', '/_snapshot/slow'), 'repository_conflict_exception');
    await refused(http.request('DELETE', '/base'), 'snapshot_in_progress_exception');

    await http.ok('DELETE', '/_snapshot/slow/*');
    await refused(waiting, 'snapshot_exception', 'aborted');
    expect([await namesIn('slow/_all'), await blobsIn('slow')]).toEqual([[], []]);
  });

  it('fail, rather than claim success, if another cluster cleans the repository meanwhile', async () => {
    await register('rivals', { chunk_size: '64kb', max_snapshot_bytes_per_sec: '256kb' });
    await register('rivals', {}, other.http);
    const waiting = http.request('PUT', `/_snapshot/rivals/s${WAIT}`, { indices: 'base' });
    await eventually(async () => expect(await blobsIn('rivals')).not.toEqual([]));
    node.freeze();
    await other.http.ok('POST', '/_snapshot/rivals/_cleanup').finally(() => node.thaw());
    await refused(waiting, 'repository_exception', 'another cluster');
    expect(await namesIn('rivals/_all')).toEqual([]);
  });

  it('check their names, and take date math', async () => {
    await register('names');
    const { snapshot } = await take(`names/${encodeURIComponent('<daily-{now/d}>')}`, { indices: '-*' });
    expect(snapshot).toMatch(/^daily-\d{4}\.\d\d\.\d\d$/);
    for (const name of [snapshot, 'Upper', '..%2Fx', '_x']) {
      await refused(http.request('PUT', `/_snapshot/names/${name}`), 'invalid_snapshot_name_exception');
    }
    await take('names/z', { indices: 'nope', ignore_unavailable: true });
    expect(await namesIn('names/*?sort=name&order=desc&size=1')).toEqual(['z']);
    expect(await namesIn('names/*,-z')).toEqual([snapshot]);
  });
});

describe('a restore', () => {
  beforeAll(async () => {
    await register('full');
    await create('shop', 1, { aliases: { store: { is_write_index: true } } });
    await loadDocuments(http, 'shop', 0, 10);
    await http.ok('PUT', '/_scripts/kept', { script: { lang: 'painless', source: '1' } });
    await http.ok('PUT', '/_ingest/pipeline/kept', { processors: [] });
    await http.ok('PUT', '/_ilm/policy/kept', { policy: { phases: { delete: { actions: { delete: {} } } } } });
    await http.ok('PUT', '/_cluster/settings', { persistent: { 'cluster.max_shards_per_node': 900 } });
    await http.ok('PUT', '/_index_template/events', { index_patterns: ['events*'], data_stream: {} });
    await http.ok('POST', '/events/_doc', { '@timestamp': 1, n: 1 });
    await take('full/s', { indices: ['shop', 'events'] });
  });

  it('brings indices, aliases, data streams and the global state into another cluster', async () => {
    await register('theirs', { location: 'full', readonly: true }, other.http);
    const { body } = await restore('theirs/s', { include_global_state: true }, other.http);
    expect(body.snapshot.shards).toEqual({ total: 2, failed: 0, successful: 2 });
    expect(await documentsOf(other.http, 'store')).toEqual(await documentsOf(http, 'shop'));
    await other.http.ok('POST', '/events/_doc', { '@timestamp': 2, n: 2 });
    expect(await documentsOf(other.http, 'events')).toHaveLength(2);
    const kept = ['/_scripts/kept', '/_ingest/pipeline/kept', '/_ilm/policy/kept'];
    for (const path of [...kept, '/_index_template/events', '/_cluster/settings']) {
      expect(await other.http.ok('GET', path)).toEqual(await http.ok('GET', path));
    }
    await refused(other.http.request('DELETE', '/_snapshot/theirs/s'), 'repository_exception', 'readonly');
  });

  it('renames, and changes settings', async () => {
    const renaming = { rename_pattern: '(.+)', rename_replacement: 'old-$1' };
    await refused(restore('full/s', renaming), 'illegal_state_exception', 'more than one write index');
    await restore('full/s', { ...renaming, include_aliases: false, index_settings: { refresh_interval: '7s' } });
    const { aliases, settings } = (await http.ok('GET', '/old-shop'))['old-shop'];
    expect([aliases, settings.index.refresh_interval]).toEqual([{}, '7s']);
    const [{ source }] = (await http.ok('GET', '/old-shop/_recovery'))['old-shop'].shards;
    expect(source).toEqual({ repository: 'full', snapshot: 's', index: 'shop' });
    expect(await http.ok('GET', '/_cat/recovery/old-shop?h=repository,snapshot')).toBe('full s\n');
    const [stream] = (await http.ok('GET', '/_data_stream/old-events')).data_streams;
    expect(stream.indices[0].index_name).toMatch(/^\.ds-old-events-/);

    const shop = (body) => restore('full/s', { indices: 'shop', include_aliases: false, ...as('x'), ...body });
    await refused(shop({ index_settings: { number_of_shards: 2 } }), 'snapshot_restore_exception', 'number_of_shards');
    await refused(shop({ rename_pattern: '(' }), 'illegal_argument_exception', 'rename_pattern');
    await refused(shop(as('../x')), 'invalid_index_name_exception');
    await refused(shop(as('store')), 'snapshot_restore_exception', 'alias');
    await refused(shop({ indices: 'nope' }), 'index_not_found_exception');
  });

  it('replaces a closed index, but no open one', async () => {
    await loadDocuments(http, 'shop', 10, 5);
    await refused(restore('full/s', { indices: 'shop' }), 'snapshot_restore_exception', 'open index');
    await http.ok('POST', '/shop/_close');
    expect((await take('full/closed', { indices: 'shop' })).state).toBe('SUCCESS');
    await restore('full/s', { indices: 'shop' });
    expect(await documentsOf(http, 'store')).toHaveLength(10);
  });

  it('refuses a repository of a newer format', async () => {
    await register('newer');
    await writeFile(pathIn('newer', 'root-1'), seal({ magic: 'PLRR', version: FORMAT_VERSION + 1 }, Buffer.alloc(0)));
    expect((await restore('newer/s')).body.error.reason).toMatch(/\[root-1\].*version/);
  });

  it('keeps its snapshot from being deleted', async () => {
    await register('held', { ...SLOW, max_snapshot_bytes_per_sec: '0' });
    await take('held/s', { indices: 'base' });
    await http.ok('POST', '/_snapshot/held/s/_restore', as('crawling'));
    await refused(http.request('DELETE', '/_snapshot/held/s'), 'concurrent_snapshot_execution_exception');
    await http.ok('DELETE', '/crawling');
    await http.ok('DELETE', '/_snapshot/held/s');
  });

  it('fails by the name of any file that is damaged, and can be tried again', async () => {
    await register('hurt');
    const { uuid } = await take('hurt/s', { indices: 'base' });
    const files = [...(await blobsIn('hurt')).map((blob) => `blobs/${blob}`), `snapshots/${uuid}`, 'root-1'];
    for (const file of files) {
      const intact = await readFile(pathIn('hurt', file));
      await writeFile(pathIn('hurt', file), intact.with(intact.length >> 1, ~intact[intact.length >> 1]));
      const { status, body } = await restore('hurt/s', as('hurt'));
      expect([status, body.error.reason]).toEqual([500, expect.stringContaining(`[${file}] fails its checksum`)]);
      await writeFile(pathIn('hurt', file), intact);
      await http.request('DELETE', '/hurt');
    }

    await rm(pathIn('hurt', files[0]));
    await refused(restore('hurt/s', as('hurt')), 'snapshot_restore_exception', `[${files[0]}] is missing`);
    await take('hurt/mending', { indices: 'base' });
    await http.ok('POST', '/_cluster/reroute?retry_failed=true');
    await http.ok('GET', '/_cluster/health/hurt?wait_for_status=green');
    expect(await documentsOf(http, 'hurt')).toEqual(await documentsOf(http, 'base'));
  });
});
