import type { Activity, SearchGroupStats } from '#proto/v1/shards.js';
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

  /** For what is not one piece of work. What it returns ends the measuring. */
  start(): () => void {
    const startMs = this.clock.elapsed();
    this.current++;
    return () => {
      this.current--;
      this.add(1, this.clock.elapsed() - startMs);
    };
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
  'scrolls',
  'pointsInTime',
  'refreshes',
  'flushes',
  'merges',
] as const;

export type Meters = Record<(typeof METERED)[number], Meter>;

type SearchMeters = Pick<Meters, 'queries' | 'fetches'>;

/** Searches name their groups freely. Those beyond this many are not counted apart. */
const SEARCH_GROUPS_MAX = 1000;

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
    requestCacheBytes: 0,
    requestCacheEvictions: 0,
    requestCacheHits: 0,
    requestCacheMisses: 0,
  };
  private readonly searchGroups = new Map<string, SearchMeters>();

  constructor(private readonly clock: Clock) {
    this.meters = Object.fromEntries(METERED.map((name) => [name, new Meter(clock)])) as Meters;
  }

  /** Measures a phase of a search for the shard, and for each of the groups. */
  measureSearch<Result>(
    phase: keyof SearchMeters,
    groups: readonly string[],
    work: () => Promise<Result>,
  ): Promise<Result> {
    if (groups.length === 0) return this.meters[phase].measure(work);
    const ends = this.metersOf(groups).map((meters) => meters[phase].start());
    return this.meters[phase].measure(work).finally(() => ends.forEach((end) => end()));
  }

  /** For a fetch that was done within its query. */
  countFetch(groups: readonly string[]): void {
    for (const { fetches } of [this.meters, ...this.metersOf(groups)]) fetches.add(1, 0);
  }

  readSearchGroups(): Map<string, SearchGroupStats> {
    const groups = [...this.searchGroups];
    return new Map(
      groups.map(([name, { queries, fetches }]) => [name, { queries: queries.read(), fetches: fetches.read() }]),
    );
  }

  read(): Record<keyof Meters, Activity> & ShardActivity['counts'] {
    const activities = Object.fromEntries(METERED.map((name) => [name, this.meters[name].read()]));
    return { ...(activities as Record<keyof Meters, Activity>), ...this.counts };
  }

  private metersOf(groups: readonly string[]): SearchMeters[] {
    const { searchGroups, clock } = this;
    return groups.flatMap((name) => {
      if (!searchGroups.has(name) && searchGroups.size < SEARCH_GROUPS_MAX) {
        searchGroups.set(name, { queries: new Meter(clock), fetches: new Meter(clock) });
      }
      return searchGroups.get(name) ?? [];
    });
  }
}
