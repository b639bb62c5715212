import { constants } from 'node:fs';
import * as fs from 'node:fs/promises';

/** A write survives a power cut once its file is synced; a new name, once its directory is. */
export interface Disk {
  /** Creates the file if it is missing. */
  open(path: string): Promise<DiskFile>;
  /** Undefined if there is no such file. */
  read(path: string): Promise<Buffer | undefined>;
  /** Empty if there is no such directory. */
  list(directory: string): Promise<string[]>;
  /** Creates one level, unless it exists. */
  makeDirectory(path: string): Promise<void>;
  syncDirectory(path: string): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  /** Removes a file or a tree, if it exists. */
  remove(path: string): Promise<void>;
}

export interface DiskFile {
  size(): Promise<number>;
  /** Shorter than `length` only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
  write(position: number, bytes: Uint8Array): Promise<void>;
  truncate(size: number): Promise<void>;
  sync(): Promise<void>;
  close(): Promise<void>;
}

class SystemFile implements DiskFile {
  constructor(private readonly handle: fs.FileHandle) {}

  async size(): Promise<number> {
    return (await this.handle.stat()).size;
  }

  async read(position: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }

  async write(position: number, bytes: Uint8Array): Promise<void> {
    // A disk that fills up takes part of a write, and fails only the next.
    for (let done = 0; done < bytes.length;) {
      done += (await this.handle.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
    }
  }

  truncate(size: number): Promise<void> {
    return this.handle.truncate(size);
  }

  sync(): Promise<void> {
    return this.handle.datasync();
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}

export function onCode<Result>(code: string, result: Result): (error: NodeJS.ErrnoException) => Result {
  return (error) => {
    if (error.code !== code) throw error;
    return result;
  };
}

export const systemDisk: Disk = {
  open: async (path) => new SystemFile(await fs.open(path, constants.O_RDWR | constants.O_CREAT)),
  read: (path) => fs.readFile(path).catch(onCode('ENOENT', undefined)),
  list: (directory) => fs.readdir(directory).catch(onCode('ENOENT', [])),
  makeDirectory: (path) => fs.mkdir(path).catch(onCode('EEXIST', undefined)),
  async syncDirectory(path) {
    const handle = await fs.open(path, 'r');
    await handle.sync().finally(() => handle.close());
  },
  rename: (from, to) => fs.rename(from, to),
  remove: (path) => fs.rm(path, { recursive: true, force: true }),
};
