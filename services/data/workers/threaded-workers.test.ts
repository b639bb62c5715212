// Real threads over the real store, when jobs do not go as planned.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import { systemClock, systemRandom } from '#shared/runtime/system.js';
import { Settings } from '#shared/settings/setting.js';
import { FileHolds } from '../shard/file-holds.js';
import { SegmentSet } from '../shard/segment-set.js';
import { RocksStore } from '../store/rocks-store.js';
import { Rocks } from '../store/rocks.js';
import { ThreadedWorkers } from './threaded-workers.js';

const log = pino({ level: 'silent' });
let folder, store, workers;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-workers-'));
  store = new RocksStore({ clock: systemClock, random: systemRandom, log }, folder, 64 << 20);
  const memory = { ...planMemory(Settings.EMPTY), pageCacheBytes: 1 << 20, threads: 1 };
  workers = new ThreadedWorkers(log, store, Settings.EMPTY, memory);
});
afterAll(async () => {
  await workers.stop();
  await store.close();
  await rm(folder, { recursive: true });
});

it('ends a cancelled job without waiting for those ahead of it', async () => {
  const cancellation = new CancellationSource();
  const ended = [];
  const run = (name, options) =>
    workers.run('update', [], options).then(
      () => ended.push(name),
      (error) => ended.push(`${name}: ${error.type}`),
    );
  const jobs = [run('first', {}), run('second', { cancellation }), run('third', {})];
  cancellation.cancel();
  await Promise.all(jobs);
  expect(ended).toEqual(['second: task_cancelled_exception', 'first', 'third']);
});

it("takes a copy out of service when another shard's failed flush has cost it a segment", async () => {
  const holds = new FileHolds(store);
  const file = { id: holds.create(), sizeBytes: 17 << 20 };
  await store.append(file.id, new Uint8Array(file.sizeBytes));
  const other = holds.create();
  await store.append(other, new Uint8Array(1));
  vi.spyOn(Rocks.prototype, 'flush').mockRejectedValueOnce(new Error('No space left on device'));
  await expect(store.persist([other])).rejects.toThrow('No space');

  const shard = { holds, workers, fail: vi.fn() };
  const segments = new SegmentSet(shard, [{ file, generation: 0, docCount: 1 }], { seqNo: 0 });
  await expect(segments.run('readVersions', ['a'], segments.acquire())).rejects.toMatchObject({ status: 503 });
  expect(shard.fail).toHaveBeenCalledOnce();
});
