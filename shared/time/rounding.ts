// The buckets of a date histogram. They start at round times on the zone's clocks, so some are longer than others.
import { illegalArgument } from '../errors/common.js';
import { addUnits, type CalendarUnit, DAY_MS, floorTo, startOfUnit, UNIT_MS } from './calendar.js';
import { type TimeZone, timeZoneOf, toUtc } from './time-zone.js';

export type { CalendarUnit };

/** Cuts time into buckets. All times are milliseconds since 1970 in UTC. */
export interface Rounding {
  /** The start of the bucket that holds a time. */
  round(timeMs: number): number;
  /** The start of the bucket after the one that holds a time. */
  next(timeMs: number): number;
}

const UNITS = new Map<string, CalendarUnit>([
  ['1s', 'second'],
  ['1m', 'minute'],
  ['1h', 'hour'],
  ['1d', 'day'],
  ['1w', 'week'],
  ['1M', 'month'],
  ['1q', 'quarter'],
  ['1y', 'year'],
]);

/** Reads a `calendar_interval`, such as `month` or `1M`. Undefined if it is none. */
export function calendarUnitOf(interval: string): CalendarUnit | undefined {
  return UNITS.get(interval) ?? [...UNITS.values()].find((unit) => unit === interval);
}

/** `offsetMs` moves every bucket's start. */
export function calendarRounding(unit: CalendarUnit, timeZone?: string, offsetMs = 0): Rounding {
  const zone = timeZoneOf(timeZone);
  const lengthMs = UNIT_MS[unit];
  const rounder = lengthMs < DAY_MS ? stepRounder(lengthMs, zone, 'previous') : midnightRounder(unit, zone);
  return buckets(rounder, lengthMs, offsetMs);
}

export function fixedRounding(intervalMs: number, timeZone?: string, offsetMs = 0): Rounding {
  if (!(intervalMs >= 1)) throw illegalArgument('Zero or negative time interval not supported');
  return buckets(stepRounder(intervalMs, timeZoneOf(timeZone), 'own'), intervalMs, offsetMs);
}

type Rounder = (timeMs: number) => number;

function buckets(rounder: Rounder, usualLengthMs: number, offsetMs: number): Rounding {
  const round: Rounder = (timeMs) => rounder(timeMs - offsetMs) + offsetMs;
  const next: Rounder = (timeMs) => {
    const start = round(timeMs);
    let probe = start + usualLengthMs;
    while (round(probe) <= start) probe += usualLengthMs;
    // A short bucket may have been jumped over.
    let following = round(probe);
    while (round(following - 1) > start) following = round(following - 1);
    return following;
  };
  return { round, next };
}

function midnightRounder(unit: CalendarUnit, zone: TimeZone): Rounder {
  return (timeMs) => {
    const localStart = startOfUnit(timeMs + zone.offsetAt(timeMs), unit);
    // Some clocks have gone back from just after midnight into the day before. The new day has begun all the same.
    const following = toUtc(addUnits(localStart, 1, unit), zone);
    return following <= timeMs ? following : toUtc(localStart, zone);
  };
}

/** Where the clocks skip a bucket's start, what is left of it joins the `previous` bucket or is its `own`. */
function stepRounder(stepMs: number, zone: TimeZone, remainder: 'previous' | 'own'): Rounder {
  if (zone.region === undefined) {
    const offsetMs = zone.offsetAt(0);
    return (timeMs) => floorTo(timeMs + offsetMs, stepMs) - offsetMs;
  }
  return function round(timeMs: number): number {
    const offsetMs = zone.offsetAt(timeMs);
    const localStart = floorTo(timeMs + offsetMs, stepMs);
    if (zone.offsetAt(localStart - offsetMs) === offsetMs) return localStart - offsetMs;
    const change = clockChangeWithin(zone, localStart - offsetMs, timeMs);
    const isStartSkipped = localStart >= change + zone.offsetAt(change - 1);
    return isStartSkipped && remainder === 'own' ? change : round(change - 1);
  };
}

/** An instant in `(fromMs, toMs]` at which the zone took on the offset that it has at `toMs`. */
function clockChangeWithin(zone: TimeZone, fromMs: number, toMs: number): number {
  const offsetMs = zone.offsetAt(toMs);
  while (toMs - fromMs > 1) {
    const middle = fromMs + Math.floor((toMs - fromMs) / 2);
    if (zone.offsetAt(middle) === offsetMs) toMs = middle;
    else fromMs = middle;
  }
  return toMs;
}
