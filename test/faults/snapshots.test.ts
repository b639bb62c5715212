import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';
import { documentsOf, loadDocuments } from '../harness/snapshots.js';

const WAIT = '?wait_for_completion=true';
/** At this rate an index takes a few seconds. */
const SLOW = '128kb';

let folder, cluster, documents;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-repo-'));
  cluster = await startCluster({
    discovery: 'seed_hosts',
    nodes: { front: 'coordinator,gateway', d1: 'data', d2: 'data', m1: 'master', m2: 'master', m3: 'master' },
    settings: { 'path.repo': folder },
  });
  await ok('PUT', '/logs', { settings: { number_of_shards: 1, number_of_replicas: 1 } });
  await loadDocuments(cluster.http, 'logs', 0, 2000);
  documents = await documentsOf(cluster.http, 'logs');
});

afterAll(async () => {
  await cluster?.dispose();
  await rm(folder, { recursive: true, force: true });
});

const ok = (method, path, body?) => cluster.http.ok(method, path, body);
const register = (name, rates = {}) =>
  ok('PUT', `/_snapshot/${name}`, { type: 'fs', settings: { location: name, chunk_size: '64kb', ...rates } });
const take = async (path, indices) => (await ok('PUT', `/_snapshot/${path}${WAIT}`, { indices })).snapshot;
const restore = (path, name) =>
  ok('POST', `/_snapshot/${path}/_restore${WAIT}`, { rename_pattern: '.+', rename_replacement: name });
const blobsIn = async (repository) => (await readdir(join(folder, repository, 'blobs'))).sort();
const leader = async () => cluster.node((await ok('GET', '/_cat/master?format=json'))[0].node);

async function primaryOf(index) {
  const copies = await ok('GET', `/_cat/shards/${index}?format=json`);
  return cluster.node(copies.find(({ prirep }) => prirep === 'p').node);
}

function untilPartlyWritten(repository) {
  return eventually(async () => {
    const [{ stats }] = (await ok('GET', `/_snapshot/${repository}/_status`)).snapshots;
    expect(stats.processed.file_count).toBeGreaterThan(0);
  });
}

async function rejoin(...nodes) {
  await Promise.all(nodes.map((node) => node.start()));
  await cluster.formed();
  await ok('GET', '/_cluster/health?wait_for_status=green');
}

async function expectRestorable(path) {
  await restore(path, 'restored');
  expect(await documentsOf(cluster.http, 'restored')).toEqual(documents);
  await ok('DELETE', '/restored');
}

it('holds the last write that was acknowledged, though a replica is still to hear that it is safe', async () => {
  await register('fresh');
  await ok('PUT', '/busy', { settings: { number_of_shards: 2, number_of_replicas: 1 } });
  await ok('GET', '/_cluster/health?wait_for_status=green');
  await loadDocuments(cluster.http, 'busy', 0, 20);
  await take('fresh/s', 'busy');
  await restore('fresh/s', 'busy-copy');
  expect(await documentsOf(cluster.http, 'busy-copy')).toHaveLength(20);
  await ok('DELETE', '/busy,busy-copy');
});

it('finishes a snapshot, for a caller that waits, though the leader and the primary are killed', async () => {
  await register('relay', { max_snapshot_bytes_per_sec: SLOW });
  await ok('GET', '/_cluster/health?wait_for_status=green');
  const victims = [await leader(), await primaryOf('logs')];
  const taking = take('relay/s', 'logs');
  await untilPartlyWritten('relay');
  await Promise.all(victims.map((node) => node.kill()));

  expect((await taking).state).toBe('SUCCESS');
  await rejoin(...victims);
  await expectRestorable('relay/s');
});

it('leaves an earlier snapshot whole when the only copy of a shard is killed in a later one', async () => {
  await register('cut');
  await take('cut/before', 'logs');
  const blobsBefore = await blobsIn('cut');
  await restore('cut/before', 'lone');
  await ok('PUT', '/lone/_settings', { number_of_replicas: 0 });
  await loadDocuments(cluster.http, 'lone', 2000, 2000);

  await register('cut', { max_snapshot_bytes_per_sec: '1kb' });
  const victim = await primaryOf('lone');
  const taking = take('cut/after', 'lone');
  await eventually(async () => expect((await blobsIn('cut')).length).toBeGreaterThan(blobsBefore.length));
  await victim.kill();
  expect(await taking).toMatchObject({ state: 'PARTIAL', failures: [{ index: 'lone', shard_id: 0 }] });
  await expect(restore('cut/after', 'half')).rejects.toThrow("wasn't fully snapshotted");

  await rejoin(victim);
  await ok('DELETE', '/lone');
  expect((await ok('POST', '/_snapshot/cut/_cleanup')).results.deleted_blobs).toBeGreaterThan(0);
  expect(await blobsIn('cut')).toEqual(blobsBefore);
  await expectRestorable('cut/before');
});

it('takes up a restore again, and brings a snapshot to an end, after the whole cluster is killed', async () => {
  await register('in', { max_snapshot_bytes_per_sec: SLOW });
  await register('out', { max_restore_bytes_per_sec: SLOW });
  await take('out/s', 'logs');
  await ok('PUT', '/_snapshot/in/s', { indices: 'logs' });
  await ok('POST', '/_snapshot/out/s/_restore', { rename_pattern: '.+', rename_replacement: 'resumed' });
  await untilPartlyWritten('in');
  await Promise.all(cluster.nodes.map((node) => node.kill()));

  await rejoin(...cluster.nodes);
  expect(await documentsOf(cluster.http, 'resumed')).toEqual(documents);
  // The first is partial if the leader was back before the data nodes.
  expect((await take('in/next', 'logs')).state).toBe('SUCCESS');
  expect((await ok('GET', '/_snapshot/in/s')).snapshots[0].state).toMatch(/^(SUCCESS|PARTIAL)$/);
  await ok('DELETE', '/_snapshot/in/s');
  await expectRestorable('in/next');
});
