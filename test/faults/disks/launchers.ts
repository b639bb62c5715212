import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { type Launcher, pleiadScript } from '../../harness/node-process.js';

/** A way to run a node whose data folder holds only so much. */
export interface SmallDisk {
  readonly name: string;
  launcher(dataPath: string, bytes: number): Launcher;
  /** Where this process finds the folder. */
  pathTo(dataPath: string, pid: number): string;
}

function onDisk(kind: string): Launcher {
  return [process.execPath, createRequire(import.meta.url).resolve('#built/test/faults/disks/node-on-disk.js'), kind];
}

/** The mount is the process's own, so it needs no root and ends with it. */
function onTmpfs(path: string, bytes: number, ...command: string[]): Launcher {
  const script = 'mount -t tmpfs -o "size=$1" tmpfs "$2" && shift 2 && exec "$@"';
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, 'sh', String(bytes), path, ...command];
}

const tmpfs: SmallDisk = {
  name: 'a small tmpfs',
  launcher: (dataPath, bytes) => onTmpfs(dataPath, bytes, process.execPath, pleiadScript()),
  pathTo: (dataPath, pid) => `/proc/${pid}/root${dataPath}`,
};

const quota: SmallDisk = {
  name: 'a disk with a quota',
  launcher: (_dataPath, bytes) => onDisk(String(bytes)),
  pathTo: (dataPath) => dataPath,
};

export function onLossyDisk(): Launcher {
  return onDisk('lossy');
}

/** Those that this machine allows. */
export function smallDisks(): SmallDisk[] {
  const [program, ...args] = onTmpfs(tmpdir(), 1 << 20, 'true');
  return spawnSync(program, args).status === 0 ? [tmpfs, quota] : [quota];
}
