/**
 * Pages in RocksDB.
 *
 *   key = file: u48, big-endian | page: u32, big-endian        value = the page
 *   key = six bytes of 0xff | file: u48, big-endian     value = nothing
 *
 * Keys of the second kind list the files, so that a start reads no page, and a damaged one cannot stop it.
 */
import { PAGE_BYTES } from '#shared/engine/segment/file/pages.js';
import { corrupt } from '#shared/errors/common.js';
import { asPleiadError, PleiadError } from '#shared/errors/error.js';
import { type KeyRange, Rocks } from './rocks.js';
import type { SegmentFile } from './segment-store.js';

function keyOf(file: number, page: number): Buffer {
  const key = Buffer.allocUnsafe(10);
  key.writeUIntBE(file, 0, 6);
  key.writeUInt32BE(page, 6);
  return key;
}

function listingOf(file: number): Buffer {
  const key = Buffer.alloc(12, 0xff);
  key.writeUIntBE(file, 6, 6);
  return key;
}

/** Opens RocksDB on first use, and again after a failed write, since it then refuses all writes until it is reopened. */
export class PageDatabase {
  /** Rises when RocksDB is given up. What was written before that, and not flushed, may be gone. */
  epoch = 0;
  private opened: Promise<Rocks> | undefined;
  private closed: Promise<void> = Promise.resolve();
  private isStopped = false;

  constructor(private readonly path: string) {}

  async read({ id, sizeBytes }: SegmentFile, pages: readonly number[]): Promise<Uint8Array[]> {
    const keys = pages.map((page) => keyOf(id, page));
    const results = await (await this.rocks()).get(keys);
    return results.map((result, i) => {
      const name = `page [${pages[i]}] of segment file [${id}]`;
      if (result.status === 'rejected') throw readFailure(name, asPleiadError(result.reason).message);
      const length = Math.min(PAGE_BYTES, sizeBytes - pages[i] * PAGE_BYTES);
      if (result.value?.length !== length) throw corrupt(`${name} is missing`);
      return result.value;
    });
  }

  write(file: number, firstPage: number, pages: readonly Uint8Array[]): Promise<void> {
    const puts = pages.map((page, i) => [keyOf(file, firstPage + i), page] as const);
    if (firstPage === 0) puts.push([listingOf(file), new Uint8Array(0)]);
    return this.change((rocks) => rocks.write(puts, []));
  }

  remove(files: readonly number[]): Promise<void> {
    const ranges = files.flatMap((file): KeyRange[] => [
      [keyOf(file, 0), keyOf(file + 1, 0)],
      [listingOf(file), listingOf(file + 1)],
    ]);
    return this.change(async (rocks) => {
      await rocks.write([], ranges);
      await rocks.compact();
    });
  }

  flush(): Promise<void> {
    return this.change((rocks) => rocks.flush());
  }

  async files(): Promise<number[]> {
    try {
      return (await (await this.rocks()).keysFrom(listingOf(0))).map((key) => key.readUIntBE(6, 6));
    } catch (error) {
      const reason = `cannot open the segment store in [${this.path}]: ${asPleiadError(error).message}`;
      throw new PleiadError(500, 'startup_exception', reason);
    }
  }

  close(): Promise<void> {
    this.isStopped = true;
    this.giveUp();
    return this.closed;
  }

  private rocks(): Promise<Rocks> {
    if (this.isStopped) return Promise.reject(new Error('the segment store is closed'));
    return (this.opened ??= this.closed
      .then(() => Rocks.open(this.path))
      .catch((error: unknown) => {
        this.opened = undefined;
        throw error;
      }));
  }

  private async change(work: (rocks: Rocks) => Promise<void>): Promise<void> {
    const { epoch } = this;
    const rocks = await this.rocks();
    try {
      await work(rocks);
    } catch (error) {
      if (this.epoch === epoch) this.giveUp();
      throw error;
    }
  }

  private giveUp(): void {
    this.epoch++;
    if (this.opened !== undefined) this.closed = this.opened.then((rocks) => rocks.close()).catch(() => {});
    this.opened = undefined;
  }
}

/** A lack of file handles, say, will pass. Damage will not, and takes the copy out of service for good. */
function readFailure(name: string, reason: string): Error {
  const isDamage = /corrupt|checksum|crc|mismatch|no such file|failed to read/i.test(reason);
  return isDamage ? corrupt(`${name} is damaged: ${reason}`) : new Error(`cannot read ${name}: ${reason}`);
}
