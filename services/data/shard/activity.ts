import type { Activity } from '#proto/v1/shards.js';
import type { Clock } from '#shared/runtime/runtime.js';

export class Meter implements Activity {
  total = 0;
  timeMs = 0;
  current = 0;

  constructor(private readonly clock: Clock) {}

  async measure<Result>(work: () => Promise<Result>): Promise<Result> {
    const startMs = this.clock.elapsed();
    this.current++;
    try {
      const result = await work();
      this.add(1, this.clock.elapsed() - startMs);
      return result;
    } finally {
      this.current--;
    }
  }

  add(count: number, timeMs: number): void {
    this.total += count;
    this.timeMs += timeMs;
  }

  read(): Activity {
    return { total: this.total, timeMs: this.timeMs, current: this.current };
  }
}

const METERED = [
  'indexing',
  'deleting',
  'getsFound',
  'getsMissing',
  'queries',
  'fetches',
  'refreshes',
  'flushes',
  'merges',
] as const;

export type Meters = Record<(typeof METERED)[number], Meter>;

/** What a shard copy has done since it opened. */
export class ShardActivity {
  readonly meters: Meters;
  readonly counts = {
    failedWrites: 0,
    noopUpdates: 0,
    periodicFlushes: 0,
    mergedDocs: 0,
    mergedBytes: 0,
    openSearchContexts: 0,
  };

  constructor(clock: Clock) {
    this.meters = Object.fromEntries(METERED.map((name) => [name, new Meter(clock)])) as Meters;
  }

  read(): Record<keyof Meters, Activity> & ShardActivity['counts'] {
    const activities = Object.fromEntries(METERED.map((name) => [name, this.meters[name].read()]));
    return { ...(activities as Record<keyof Meters, Activity>), ...this.counts };
  }
}
