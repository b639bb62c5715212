/** Things that are remembered for a while, by key. The oldest go when their time is up, or when room runs out. */
export class Recent<Item extends { readonly timeMs: number }> {
  private readonly items = new Map<string, Item>();
  private sizeBytes = 0;
  private nextSweepMs = 0;

  constructor(
    private readonly bytesMax: number,
    private readonly bytesOf: (item: Item) => number,
  ) {}

  get(key: string): Item | undefined {
    return this.items.get(key);
  }

  values(): Item[] {
    return [...this.items.values()];
  }

  /** Items come in the order of their times. */
  add(key: string, item: Item, lifeMs: number): void {
    this.remove(key);
    this.items.set(key, item);
    this.sizeBytes += this.bytesOf(item);
    // Finding a map's first entry gets slower with each that was deleted before it, so they go many at a time.
    if (this.sizeBytes > this.bytesMax || item.timeMs >= this.nextSweepMs) this.sweep(item.timeMs, lifeMs);
  }

  sweep(nowMs: number, lifeMs: number): void {
    const bytesKept = this.sizeBytes > this.bytesMax ? this.bytesMax * 0.9 : Infinity;
    for (const [key, { timeMs }] of this.items) {
      if (nowMs - timeMs <= lifeMs && this.sizeBytes <= bytesKept) break;
      this.remove(key);
    }
    this.nextSweepMs = nowMs + lifeMs / 10;
  }

  private remove(key: string): void {
    const item = this.items.get(key);
    if (item === undefined) return;
    this.items.delete(key);
    this.sizeBytes -= this.bytesOf(item);
  }
}
