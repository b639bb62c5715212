/**
 * A disk whose power can be cut. The data folder plays the kernel's cache, and a hidden folder in it the platter, to
 * which only a sync copies anything. There each file is kept under an id, and each directory as a list of its entries.
 */
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { type Disk, type DiskFile, systemDisk } from '#shared/runtime/disk.js';
import { filesIn } from './files.js';

const PLATTER = '.platter';
const ROOT_ID = 'root';
/** RocksDB's folder. Its writes do not go through a `Disk`. */
const SEGMENTS = 'segments';

interface Entry {
  readonly name: string;
  readonly id: string;
  readonly isDirectory: boolean;
}

/** What the data folder holds when this is made counts as durable. */
export class LossyDisk implements Disk {
  readonly read = systemDisk.read;
  readonly list = systemDisk.list;
  /** By path. */
  private readonly ids = new Map<string, string>();
  private readonly platter: string;

  constructor(dataPath: string) {
    this.platter = join(dataPath, PLATTER);
    fs.rmSync(this.platter, { recursive: true, force: true });
    fs.mkdirSync(this.platter);
    this.ids.set(dataPath, ROOT_ID);
    this.keepTree(dataPath);
  }

  async open(path: string): Promise<DiskFile> {
    const file = await systemDisk.open(path);
    const id = this.idOf(path);
    const sync = file.sync.bind(file);
    file.sync = async () => {
      const content = await file.read(0, await file.size());
      await sync();
      this.keep(id, content);
    };
    return file;
  }

  makeDirectory(path: string): Promise<void> {
    return systemDisk.makeDirectory(path);
  }

  async syncDirectory(path: string): Promise<void> {
    await systemDisk.syncDirectory(path);
    this.keep(this.idOf(path), JSON.stringify(this.entriesOf(path)));
  }

  /** Names change in one step with their ids, so that no sync comes between. Only files are ever renamed. */
  async rename(from: string, to: string): Promise<void> {
    fs.renameSync(from, to);
    this.ids.set(to, this.idOf(from));
    this.ids.delete(from);
  }

  async remove(path: string): Promise<void> {
    fs.rmSync(path, { recursive: true, force: true });
    for (const known of this.ids.keys()) if (known === path || dirname(known) === path) this.ids.delete(known);
  }

  private idOf(path: string): string {
    const id = this.ids.get(path) ?? randomUUID();
    this.ids.set(path, id);
    return id;
  }

  private entriesOf(path: string): Entry[] {
    return ownEntries(path).map((entry) => {
      return { name: entry.name, id: this.idOf(join(path, entry.name)), isDirectory: entry.isDirectory() };
    });
  }

  private keepTree(path: string): void {
    const entries = this.entriesOf(path);
    this.keep(this.idOf(path), JSON.stringify(entries));
    for (const { name, id, isDirectory } of entries) {
      if (isDirectory) this.keepTree(join(path, name));
      else this.keep(id, fs.readFileSync(join(path, name)));
    }
  }

  private keep(id: string, content: Buffer | string): void {
    const draft = join(this.platter, 'draft');
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, join(this.platter, id));
  }
}

/** Takes from a killed node's folder all that was never synced. */
export function dropUnsynced(dataPath: string): void {
  const durable = (id: string): Buffer | undefined => {
    const path = join(dataPath, PLATTER, id);
    return fs.existsSync(path) ? fs.readFileSync(path) : undefined;
  };
  const restore = (folder: string, folderId: string): void => {
    fs.mkdirSync(folder, { recursive: true });
    for (const { name, id, isDirectory } of JSON.parse(durable(folderId)?.toString() ?? '[]') as Entry[]) {
      if (isDirectory) restore(join(folder, name), id);
      else fs.writeFileSync(join(folder, name), durable(id) ?? '');
    }
  };
  for (const { name } of ownEntries(dataPath)) fs.rmSync(join(dataPath, name), { recursive: true });
  restore(dataPath, ROOT_ID);
  // RocksDB syncs a table or blob file before its manifest names it, and never syncs its log.
  for (const log of filesIn(join(dataPath, SEGMENTS), /^\d+\.log$/)) fs.truncateSync(log);
}

function ownEntries(path: string): fs.Dirent[] {
  return fs.readdirSync(path, { withFileTypes: true }).filter(({ name }) => name !== PLATTER && name !== SEGMENTS);
}
