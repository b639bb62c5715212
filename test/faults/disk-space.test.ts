import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';
import { startCluster } from '../harness/process-cluster.js';
import { bytesIn } from './disks/files.js';
import { smallDisks } from './disks/launchers.js';
import { createPadded, padding } from './workload/padding.js';
import { Workload } from './workload/workload.js';

const MB = 1 << 20;
const DISK_BYTES = 56 * MB;
const ALONE = { number_of_replicas: 0 };
const SMALL_BALLAST = { 'node.ballast.size': '4mb' };

it('gives back the space of merged-away segments and of deleted indices, even if it is killed first', async () => {
  const node = await startNodeProcess({ 'node.ballast.size': '64kb' });
  onTestFinished(() => node.dispose());
  const { http } = node;
  const expectUsed = (bytesMax) => eventually(() => expect(bytesIn(node.dataPath)).toBeLessThan(bytesMax));
  async function fill(index) {
    await createPadded(http, index, ALONE);
    for (let part = 0; part < 4; part++) {
      await http.ok('POST', `/${index}/_bulk`, padding(3 * MB, 1000 * part));
      await http.ok('POST', `/${index}/_flush`);
    }
    expect(bytesIn(node.dataPath)).toBeGreaterThan(12 * MB);
  }

  await fill('merged');
  await http.ok('POST', '/merged/_forcemerge?max_num_segments=1&flush=false');
  await eventually(async () =>
    expect((await http.ok('GET', '/merged/_stats')).indices.merged.total.flush.total).toBe(5),
  );
  await expectUsed(14 * MB);
  await http.ok('DELETE', '/merged');
  await expectUsed(MB);

  await fill('orphaned');
  await http.ok('DELETE', '/orphaned');
  await node.kill();
  await node.start();
  await expectUsed(MB);
});

describe.each(smallDisks())('on $name', (disk) => {
  async function temporaryFolder() {
    const path = await mkdtemp(join(tmpdir(), 'pleiad-test-'));
    onTestFinished(() => rm(path, { recursive: true, force: true }));
    return path;
  }

  /** The watermarks would step in first, though only at their next look at the disk. */
  const ignoreWatermarks = (http) =>
    http.ok('PUT', '/_cluster/settings', {
      persistent: { 'cluster.routing.allocation.disk.threshold_enabled': false },
    });

  /** Returns the error that ends it. */
  async function writeUntilRefused(http, index) {
    for (let part = 0; part < (2 * DISK_BYTES) / MB; part++) {
      const { items } = await http.ok('POST', `/${index}/_bulk`, padding(MB, 1000 * part));
      const refused = items.find((item) => item.index.error);
      if (refused) return refused.index;
    }
    throw new Error('the disk never filled up');
  }

  /** As another program would. */
  async function takeAllRoom(folder) {
    const file = await open(join(folder, 'hog'), 'w');
    try {
      while (bytesIn(folder) < DISK_BYTES) await file.write(Buffer.alloc(Math.min(MB, DISK_BYTES - bytesIn(folder))));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    } finally {
      await file.close();
    }
  }

  it('a lone node whose disk another program fills gets going again when an index is deleted', async () => {
    const dataPath = await temporaryFolder();
    const node = await startNodeProcess(
      { ...SMALL_BALLAST, 'path.data': dataPath },
      disk.launcher(dataPath, DISK_BYTES),
    );
    onTestFinished(() => node.dispose());
    const { http } = node;
    const folder = disk.pathTo(dataPath, node.pid);
    await ignoreWatermarks(http);
    const unflushed = padding(3 * MB);
    for (const [index, writes] of Object.entries({ unflushed, spare: padding(8 * MB) })) {
      await createPadded(http, index, ALONE);
      expect((await http.ok('POST', `/${index}/_bulk?refresh`, writes)).errors).toBe(false);
    }
    await http.ok('POST', '/spare/_flush');
    const workload = await Workload.create(http, 'stars', { ...ALONE, number_of_shards: 2 });
    onTestFinished(() => workload.pause());
    await workload.advance();
    await eventually(() => expect(bytesIn(join(folder, 'ballast'))).toBe(4 * MB));

    await takeAllRoom(folder);
    // It may well fail, with RocksDB out of room.
    await http.request('POST', '/unflushed/_flush');
    await eventually(() => expect(workload.failures.at(-1)).toMatch(/disk_full_exception/));
    await eventually(() => http.ok('GET', '/spare/_doc/0'));
    await eventually(() => http.ok('DELETE', '/spare'));
    await workload.advance();
    expect(await workload.audit()).toEqual([]);
    await eventually(async () => expect((await http.ok('POST', '/unflushed/_flush'))._shards.successful).toBe(1));
    const { hits } = await http.ok('GET', '/unflushed/_search?sort=_doc&size=1000');
    expect(hits.hits.flatMap(({ _id, _source }) => [{ index: { _id } }, _source])).toEqual(unflushed);
  });

  it('a data node that writes fill refuses more, and catches up when an index is deleted', async () => {
    const dataPath = await temporaryFolder();
    const cluster = await startCluster({ nodes: { roomy: {} }, discovery: 'seed_hosts', settings: SMALL_BALLAST });
    onTestFinished(() => cluster.dispose());
    const { http } = cluster;
    await ignoreWatermarks(http);
    const small = { 'node.name': 'small', 'node.roles': 'data', 'path.data': dataPath };
    await cluster.add(small, disk.launcher(dataPath, DISK_BYTES));
    await cluster.formed();
    const workload = await Workload.create(http, 'stars', { number_of_shards: 2 });
    onTestFinished(() => workload.pause());
    await createPadded(http, 'spare', { ...ALONE, 'routing.allocation.require._name': 'small' });
    await workload.advance();

    expect(await writeUntilRefused(http, 'spare')).toMatchObject({
      status: 429,
      error: { type: 'disk_full_exception' },
    });
    await takeAllRoom(disk.pathTo(dataPath, cluster.node('small').pid));
    await eventually(async () => expect((await http.ok('GET', '/_cluster/health/stars')).status).toBe('yellow'));
    await eventually(() => http.ok('GET', '/spare/_doc/0'));
    await http.ok('DELETE', '/spare');
    await workload.advance();
    expect(await workload.audit()).toEqual([]);
  });
});
