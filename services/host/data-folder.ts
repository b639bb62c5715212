import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { systemDisk, type Disk } from '#shared/runtime/disk.js';
import type { Random } from '#shared/runtime/runtime.js';
import { readSealed, writeSealed, type FileFormat } from '#shared/runtime/sealed-file.js';
import { cannotStart } from './start-failure.js';

const LOCK_FILE = 'node.lock';
const ID_FILE = 'node.id';

/** The payload is the id, in UTF-8. The version also stands for the layout of the whole folder. */
const ID_FORMAT: FileFormat = { magic: 'PLND', version: 1 };

/** Takes the folder, making it if need be, until the handle is closed. The kernel holds the lock, so it dies with the process. */
export async function lockDataFolder(path: string): Promise<FileHandle> {
  const handle = await openLockFile(path).catch((error: Error) => {
    throw cannotStart(`cannot use [${path}] as path.data: ${error.message}`);
  });
  if (tryLock(handle.fd)) return handle;
  await handle.close();
  throw cannotStart(`path.data [${path}] is in use by another node: stop that one, or give this one its own path.data`);
}

async function openLockFile(path: string): Promise<FileHandle> {
  const firstCreated = await mkdir(path, { recursive: true });
  // A new folder's name must be durable, or a power cut would take everything in it.
  for (let folder = path; firstCreated !== undefined && folder.startsWith(firstCreated); folder = dirname(folder)) {
    await systemDisk.syncDirectory(dirname(folder));
  }
  return open(join(path, LOCK_FILE), 'a');
}

/** The id that the folder's first start gave the node. */
export async function loadNodeId(disk: Disk, dataPath: string, random: Random): Promise<string> {
  const path = join(dataPath, ID_FILE);
  const stored = await readSealed(disk, path, ID_FORMAT);
  if (stored) return stored.toString();
  const id = random.uuid();
  await writeSealed(disk, path, ID_FORMAT, Buffer.from(id));
  return id;
}
