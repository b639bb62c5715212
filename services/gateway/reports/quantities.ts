// Sizes, times and ratios as people read them.

/** Largest first. */
export const BYTE_UNITS = { pb: 2 ** 50, tb: 2 ** 40, gb: 2 ** 30, mb: 2 ** 20, kb: 2 ** 10, b: 1 };
export const TIME_UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1, micros: 1e-3, nanos: 1e-6 };

export function formatBytes(bytes: number): string {
  return inLargestUnit(bytes, BYTE_UNITS) ?? '0b';
}

export function formatDuration(ms: number): string {
  return inLargestUnit(Math.floor(ms), TIME_UNITS) ?? '0s';
}

/** One decimal, cut off and not rounded, so that no amount reads as more than it is. */
function inLargestUnit(amount: number, units: Record<string, number>): string | undefined {
  const fitting = Object.entries(units).find(([, size]) => amount >= size);
  return fitting && `${Math.floor((amount * 10) / fitting[1]) / 10}${fitting[0]}`;
}

export function formatPercent(percent: number): string {
  return `${percent.toFixed(1)}%`;
}

export function formatInstant(epochMs: number): string {
  return new Date(epochMs).toISOString();
}

export function percentOf(part: number, whole: number, ifEmpty = 0): number {
  return whole === 0 ? ifEmpty : (100 * part) / whole;
}

export function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

/** What `?human` asks for: `"size": "1kb"` before each `"size_in_bytes": 1024`, and likewise for times. */
export function humanize(report: unknown): unknown {
  if (Array.isArray(report)) return report.map(humanize);
  if (typeof report !== 'object' || report === null) return report;
  const members = Object.entries(report).flatMap(([key, value]) =>
    typeof value === 'number' ? [...readable(key, value), [key, value]] : [[key, humanize(value)]],
  );
  return Object.fromEntries(members);
}

function readable(key: string, value: number): [string, string][] {
  const [, name, unit] = /^(.+?)(?:_in)?_(bytes|millis)$/.exec(key) ?? [];
  if (name === undefined) return [];
  if (unit === 'bytes') return [[name, formatBytes(value)]];
  return [[name, name === 'start_time' || name === 'stop_time' ? formatInstant(value) : formatDuration(value)]];
}

/** Undefined if there are no amounts. */
export function spreadOf(amounts: readonly number[]): { min: number; max: number; avg: number } | undefined {
  if (amounts.length === 0) return undefined;
  return {
    min: amounts.reduce((least, amount) => Math.min(least, amount)),
    max: amounts.reduce((most, amount) => Math.max(most, amount)),
    avg: sumOf(amounts, (amount) => amount) / amounts.length,
  };
}
