import { readFile, realpath, statfs } from 'node:fs/promises';
import type { DiskStats } from '#proto/v1/nodes.js';

export async function diskStats(path: string): Promise<DiskStats> {
  const { bsize, blocks, bfree, bavail } = await statfs(path);
  return {
    path,
    totalBytes: blocks * bsize,
    freeBytes: bfree * bsize,
    availableBytes: bavail * bsize,
    type: await fileSystemType(await realpath(path)),
  };
}

/** Only Linux tells. A later mount hides an earlier one. */
async function fileSystemType(path: string): Promise<string | undefined> {
  const table = await readFile('/proc/self/mounts', 'utf8').catch(() => '');
  const mounts = table.split('\n').map((line) => line.split(' '));
  const holdsPath = (mountPoint?: string): boolean => mountPoint === '/' || `${path}/`.startsWith(`${mountPoint}/`);
  return mounts.findLast(([, mountPoint]) => holdsPath(mountPoint?.replaceAll('\\040', ' ')))?.[2];
}
