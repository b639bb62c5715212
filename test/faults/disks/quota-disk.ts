import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { type Disk, systemDisk } from '#shared/runtime/disk.js';
import { bytesIn } from './files.js';

/**
 * Stands in for a small file system where none can be mounted. This process sees the quota as the size of its disk.
 * RocksDB's files count towards it, but its writes are not stopped.
 */
export function quotaDisk(dataPath: string, quotaBytes: number): Disk {
  const freeBytes = (): number => Math.max(0, quotaBytes - bytesIn(dataPath));
  const statfs = async (): Promise<object> => ({
    bsize: 1,
    blocks: quotaBytes,
    bfree: freeBytes(),
    bavail: freeBytes(),
  });
  Object.assign(fs, { statfs });
  syncBuiltinESMExports();

  return {
    ...systemDisk,
    async open(path) {
      const file = await systemDisk.open(path);
      const write = file.write.bind(file);
      file.write = async (position, bytes) => {
        const fitting = (await file.size()) + freeBytes() - position;
        await write(position, bytes.subarray(0, fitting));
        if (fitting >= bytes.length) return;
        throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
      };
      return file;
    },
  };
}
