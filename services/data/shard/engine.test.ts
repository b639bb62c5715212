import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Commit } from '#proto/internal/storage.js';
import { systemDisk } from '#shared/runtime/disk.js';
import { LogFile } from '../log/log-file.js';
import { Translog } from '../log/translog.js';
import { BufferBudget } from './buffer-budget.js';
import { Engine } from './engine.js';
import { FileHolds } from './file-holds.js';

it('takes the blame itself when its translog cannot be read for another copy', async () => {
  const path = await mkdtemp(join(tmpdir(), 'pleiad-engine-'));
  await Translog.create(systemDisk, path, 0);
  const shard = {
    id: { index: 'logs', shard: 0 },
    disk: systemDisk,
    holds: new FileHolds({}),
    buffers: new BufferBudget(1),
    workers: { forget() {} },
    fail: vi.fn(),
  };
  const engine = await Engine.open(shard, { path, readCommit: async () => Commit.create({ seqNo: -1 }) });
  onTestFinished(() => engine.close().then(() => rm(path, { recursive: true })));

  const error = new Error('EIO: i/o error, read');
  vi.spyOn(LogFile.prototype, 'read').mockRejectedValueOnce(error);
  await expect(engine.readLog(0, 1)).rejects.toMatchObject({ type: 'shard_not_available_exception' });
  expect(shard.fail).toHaveBeenCalledExactlyOnceWith(error);
});
