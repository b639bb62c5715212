import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import * as fs from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { onCode, systemDisk } from '../runtime/disk.js';
import type { BlobStore } from './blob-store.js';

/** A folder inside `path.repo`. Links are resolved anew for each file, and none is followed out of there. */
export class FsStore implements BlobStore {
  private readonly path: string;

  /** A relative location lies in the first of `allowedPaths`. */
  constructor(
    private readonly location: string,
    private readonly allowedPaths: readonly string[],
  ) {
    this.path = resolve(allowedPaths[0] ?? '', location);
  }

  async read(path: string): Promise<Buffer | undefined> {
    const flag = constants.O_RDONLY | constants.O_NOFOLLOW;
    return fs.readFile(await this.fileAt(path), { flag }).catch(onCode('ENOENT', undefined));
  }

  async sizeOf(path: string): Promise<number | undefined> {
    const stats = await fs.lstat(await this.fileAt(path)).catch(onCode('ENOENT', undefined));
    return stats?.size;
  }

  write(path: string, bytes: Uint8Array): Promise<void> {
    return this.publish(path, bytes, fs.rename);
  }

  create(path: string, bytes: Uint8Array): Promise<boolean> {
    // Unlike a rename, a link replaces nothing.
    return this.publish(path, bytes, fs.link).then(() => true, onCode('EEXIST', false));
  }

  async list(folder: string): Promise<string[]> {
    const entries = await fs.readdir(await this.folderAt(folder), { withFileTypes: true }).catch(onCode('ENOENT', []));
    return entries.filter((entry) => !entry.isDirectory()).map(({ name }) => posix.join(folder, name));
  }

  async remove(path: string): Promise<void> {
    await fs.rm(await this.fileAt(path), { force: true });
  }

  private async publish(
    path: string,
    bytes: Uint8Array,
    name: (draft: string, file: string) => Promise<void>,
  ): Promise<void> {
    const file = await this.fileAt(path);
    const draft = `${file}.${randomUUID()}.draft`;
    await makeFolder(dirname(file));
    try {
      await fs.writeFile(draft, bytes, { flag: 'wx', flush: true });
      await name(draft, file);
    } finally {
      await fs.rm(draft, { force: true });
    }
    await systemDisk.syncDirectory(dirname(file));
  }

  private async fileAt(path: string): Promise<string> {
    return join(await this.folderAt(dirname(path)), basename(path));
  }

  private async folderAt(folder: string): Promise<string> {
    const real = await realPath(join(this.path, folder));
    for (const allowed of this.allowedPaths) {
      if (contains(await realPath(resolve(allowed)), real)) return real;
    }
    const why = this.allowedPaths.length === 0 ? ' because this setting is empty' : '';
    throw new Error(`location [${this.location}] doesn't match any of the locations specified by path.repo${why}`);
  }
}

/** With its links resolved, as far as it exists. */
async function realPath(path: string): Promise<string> {
  const real = await fs.realpath(path).catch(onCode('ENOENT', undefined));
  return real ?? join(await realPath(dirname(path)), basename(path));
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** Each new level is made durable in its parent. */
async function makeFolder(path: string): Promise<void> {
  const first = await fs.mkdir(path, { recursive: true });
  if (first === undefined) return;
  for (let made = path; made !== dirname(first); made = dirname(made)) await systemDisk.syncDirectory(dirname(made));
}
