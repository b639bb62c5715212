import type { WriteStageStats } from '#proto/v1/nodes.js';
import { rejected } from '#shared/errors/common.js';

/** What a request takes in memory however small it is. */
const REQUEST_BYTES = 4096;

/** Bounds the writes that one stage has taken in and not yet answered. */
export class Pressure {
  readonly stats: WriteStageStats = { currentBytes: 0, totalBytes: 0, rejections: 0 };
  private requests = 0;

  constructor(private readonly limitBytes: number) {}

  async bear<Result>(bytes: number, write: () => Promise<Result>): Promise<Result> {
    const { stats } = this;
    if (this.requests > 0 && stats.currentBytes + bytes + this.requests * REQUEST_BYTES > this.limitBytes) {
      stats.rejections++;
      throw rejected(`[${this.requests}] writes of [${stats.currentBytes}] bytes are under way on the node already`);
    }
    this.requests++;
    stats.currentBytes += bytes;
    stats.totalBytes += bytes;
    try {
      return await write();
    } finally {
      this.requests--;
      stats.currentBytes -= bytes;
    }
  }
}
