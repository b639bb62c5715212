export interface Refreshable {
  /** Of the buffer that is being filled. */
  readonly bufferBytes: number;
  refresh(): Promise<void>;
}

/** One buffer may take this share of the budget, which leaves room to fill the next while it becomes a segment. */
const SHARE_MAX = 0.5;
/** A larger one costs no less for each document to build, and only takes longer to become searchable. */
const BUFFER_BYTES_MAX = 32 << 20;

/** Bounds the memory that the write buffers of all of a node's shards take. */
export class BufferBudget {
  /** With the buffers that are being refreshed. */
  private readonly usage = new Map<Refreshable, number>();
  private usedBytes = 0;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly limitBytes: number) {}

  report(owner: Refreshable, bytes: number): void {
    this.usedBytes += bytes - (this.usage.get(owner) ?? 0);
    if (bytes === 0) this.usage.delete(owner);
    else this.usage.set(owner, bytes);
    if (this.usedBytes <= this.limitBytes) this.waiting.forEach((wake) => wake());
    if (owner.bufferBytes > Math.min(this.limitBytes * SHARE_MAX, BUFFER_BYTES_MAX)) void refreshQuietly(owner);
  }

  /** Resolves once a write may go ahead. A refresh that is under way may make room long before the one asked for here. */
  async room(): Promise<void> {
    if (this.usedBytes <= this.limitBytes || this.usage.size === 0) return;
    const [largest] = [...this.usage].reduce((a, b) => (b[1] > a[1] ? b : a));
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.waiting.delete(wake);
        resolve();
      };
      this.waiting.add(wake);
      void refreshQuietly(largest).then(wake);
    });
  }
}

/** A shard whose refresh fails deals with that itself. */
function refreshQuietly(owner: Refreshable): Promise<void> {
  return owner.refresh().catch(() => {});
}
