import { rm, stat, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DiskUsageResponse } from '#proto/internal/data.js';
import type { Runtime, Timer } from '#shared/runtime/runtime.js';
import type { DiskSpace } from './segment-store.js';

const CHECK_INTERVAL_MS = 500;
/** With less than this left, the ballast goes. */
const NEARLY_FULL_BYTES = 1 << 20;
const BALLAST_PIECE = Buffer.alloc(256 << 10);

/**
 * On a full disk even a delete fails, since the cluster state and RocksDB must write to carry it out. So writes are
 * refused while less than the ballast's size is free, and a ballast file gives that much back if others fill the disk.
 */
export class BallastedSpace implements DiskSpace {
  private availableBytes = Infinity;
  private hasBallast = false;
  private isInUse = false;
  private timer: Timer | undefined;
  private checking: Promise<void> = Promise.resolve();
  private readonly ballastPath: string;

  constructor(
    private readonly runtime: Runtime,
    private readonly path: string,
    private readonly ballastBytes: number,
  ) {
    this.ballastPath = join(path, 'ballast');
  }

  async start(): Promise<void> {
    this.hasBallast = (await stat(this.ballastPath).catch(() => undefined))?.size === this.ballastBytes;
    if (!this.hasBallast) await rm(this.ballastPath, { force: true });
    await this.check();
    this.schedule();
  }

  async stop(): Promise<void> {
    this.timer?.cancel();
    this.timer = undefined;
    await this.checking;
  }

  async usage(): Promise<Omit<DiskUsageResponse, 'shardBytes'>> {
    const { bsize, blocks, bfree, bavail } = await statfs(this.path);
    return { path: this.path, totalBytes: blocks * bsize, freeBytes: bfree * bsize, availableBytes: bavail * bsize };
  }

  claim(bytes: number): boolean {
    this.isInUse = true;
    if (this.availableBytes - bytes < this.ballastBytes + NEARLY_FULL_BYTES) return false;
    this.availableBytes -= bytes;
    return true;
  }

  private schedule(): void {
    this.timer = this.runtime.clock.after(CHECK_INTERVAL_MS, () => {
      this.checking = this.check()
        .catch((error: unknown) => this.runtime.log.warn({ err: error }, 'cannot check the free disk space'))
        .then(() => this.timer && this.schedule());
    });
  }

  private async check(): Promise<void> {
    this.availableBytes = (await this.usage()).availableBytes;
    if (this.hasBallast && this.availableBytes < NEARLY_FULL_BYTES) {
      this.runtime.log.warn('the disk is full: writes are refused until there is room, which deleting an index makes');
      this.hasBallast = false;
      await rm(this.ballastPath, { force: true });
    } else if (!this.hasBallast && this.isInUse && this.availableBytes > 3 * this.ballastBytes) {
      this.hasBallast = true;
      await writeFile(this.ballastPath, ballastPieces(this.ballastBytes));
    }
  }
}

function* ballastPieces(bytes: number): Generator<Buffer> {
  for (let left = bytes; left > 0; left -= BALLAST_PIECE.length) yield BALLAST_PIECE.subarray(0, left);
}
