import { basename, dirname } from 'node:path';
import type { Disk, DiskFile } from '#shared/runtime/disk.js';
import type { Process } from './process.js';
import type { Scheduler } from './scheduler.js';

const WRITE_MS = 0.1;
const SYNC_MS = 3;

type Change = { readonly position: number; readonly bytes: Buffer } | { readonly size: number };

function changed(content: Buffer, change: Change): Buffer {
  const size = 'size' in change ? change.size : Math.max(content.length, change.position + change.bytes.length);
  const next = Buffer.allocUnsafe(size).fill(0);
  content.copy(next);
  if ('bytes' in change) change.bytes.copy(next, change.position);
  return next;
}

class File {
  content: Buffer = Buffer.alloc(0);
  private durable = this.content;
  private unsynced: Change[] = [];

  change(change: Change): void {
    this.content = changed(this.content, change);
    this.unsynced.push(change);
  }

  sync(): void {
    this.durable = this.content;
    this.unsynced = [];
  }

  /** Each change since the last sync is kept, lost or torn, whatever became of the others. */
  losePower(scheduler: Scheduler): void {
    this.content = this.durable;
    for (const change of this.unsynced.filter(() => scheduler.chance(0.4))) {
      const isTorn = 'bytes' in change && scheduler.chance(0.3);
      const kept = isTorn
        ? { ...change, bytes: change.bytes.subarray(0, scheduler.random.between(0, change.bytes.length)) }
        : change;
      this.content = changed(this.content, kept);
    }
    this.sync();
  }
}

class Directory {
  entries = new Map<string, File | Directory>();
  private durable = new Map(this.entries);

  sync(): void {
    this.durable = new Map(this.entries);
  }

  /** Each name stands for what it does now, or for what it did at the last sync. */
  losePower(scheduler: Scheduler): void {
    const survivors = [...new Set([...this.entries.keys(), ...this.durable.keys()])].flatMap((name) => {
      const entry = (scheduler.chance(0.4) ? this.entries : this.durable).get(name);
      return entry === undefined ? [] : [[name, entry] as const];
    });
    // A rename is atomic: no file is left under both of its names.
    this.entries = new Map(
      survivors.filter(
        ([name, entry]) => !survivors.some(([other, its]) => its === entry && other.length < name.length),
      ),
    );
    this.sync();
    for (const entry of this.entries.values()) entry.losePower(scheduler);
  }
}

/** A machine's files, which outlast its processes. It keeps no more of a promise than `Disk` makes. */
export class FileSystem {
  readonly root = new Directory();

  find(path: string): File | Directory | undefined {
    if (path === '/') return this.root;
    const parent = this.find(dirname(path));
    return parent instanceof Directory ? parent.entries.get(basename(path)) : undefined;
  }

  diskOf(process: Process): Disk {
    const directory = (path: string): Directory => {
      const found = this.find(path);
      if (found instanceof Directory) return found;
      throw new Error(`there is no directory [${path}]`);
    };
    const ensure = (path: string, create: () => File | Directory): File | Directory => {
      const entry = this.find(path) ?? create();
      directory(dirname(path)).entries.set(basename(path), entry);
      return entry;
    };
    const soon = <Result>(work: () => Result): Promise<Result> => process.later(WRITE_MS, work);
    return {
      open: (path) => soon(() => handleOf(ensure(path, () => new File()) as File, process)),
      read: (path) => soon(() => (this.find(path) as File | undefined)?.content),
      list: (path) => soon(() => [...((this.find(path) as Directory | undefined)?.entries.keys() ?? [])]),
      makeDirectory: (path) => soon(() => void ensure(path, () => new Directory())),
      syncDirectory: (path) => process.later(SYNC_MS, () => directory(path).sync()),
      remove: (path) => soon(() => void directory(dirname(path)).entries.delete(basename(path))),
      rename: (from, to) =>
        soon(() => {
          directory(dirname(to)).entries.set(basename(to), this.find(from) as File);
          directory(dirname(from)).entries.delete(basename(from));
        }),
    };
  }
}

function handleOf(file: File, process: Process): DiskFile {
  return {
    size: async () => file.content.length,
    read: (position, length) => process.later(WRITE_MS, () => file.content.subarray(position, position + length)),
    write: (position, bytes) => process.later(WRITE_MS, () => file.change({ position, bytes: Buffer.from(bytes) })),
    truncate: async (size) => file.change({ size }),
    sync: () => process.later(SYNC_MS, () => file.sync()),
    close: async () => {},
  };
}
