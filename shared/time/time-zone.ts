import { illegalArgument } from '../errors/common.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from './calendar.js';
import { loadJodaWithZones } from './joda.js';

export interface TimeZone {
  /** Set if the zone is a region, such as `Europe/Paris`. Any other zone has one offset for ever. */
  readonly region?: string;
  /** How far the wall clock is ahead of UTC, in milliseconds. */
  offsetAt(utcMs: number): number;
}

export const UTC: TimeZone = { offsetAt: () => 0 };

const UTC_NAMES = ['Z', 'UTC', 'GMT', 'UT'];
const OFFSET = /^(?:UTC|GMT|UT)?([+-])(?:(\d)|(\d\d)(?:(:?)([0-5]\d)(?:\4([0-5]\d))?)?)$/;
const OFFSET_MS_MAX = 18 * HOUR_MS;

/** Bounded by the zone table: unknown names are not kept. */
const regions = new Map<string, TimeZone>();

/** Takes a region or an offset such as `+05:30`. No name means UTC. */
export function timeZoneOf(name: string | undefined): TimeZone {
  const zone = name === undefined ? UTC : findTimeZone(name);
  if (zone === undefined) throw illegalArgument(`Unknown time-zone ID: ${name}`);
  return zone;
}

export function findTimeZone(name: string): TimeZone | undefined {
  if (UTC_NAMES.includes(name)) return UTC;
  const offset = OFFSET.exec(name);
  if (offset === null) return /^[A-Z]/.test(name) ? findRegion(name) : undefined;
  const [, sign, shortHours, hours = shortHours, , minutes = 0, seconds = 0] = offset;
  const offsetMs = Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS + Number(seconds) * SECOND_MS;
  return offsetMs > OFFSET_MS_MAX ? undefined : fixedZone(sign === '-' ? -offsetMs : offsetMs);
}

export function fixedZone(offsetMs: number): TimeZone {
  return { offsetAt: () => offsetMs };
}

/**
 * The instant at which the zone's clocks show `localMs`. A time that they skip moves on by the length of the gap. Of a
 * time that they show twice the first counts, unless the second has the preferred offset.
 */
export function toUtc(localMs: number, zone: TimeZone, preferredOffsetMs?: number): number {
  if (zone.region === undefined) return localMs - zone.offsetAt(localMs);
  const before = zone.offsetAt(localMs - DAY_MS);
  const candidates = [preferredOffsetMs ?? before, before, zone.offsetAt(localMs + DAY_MS)];
  return localMs - (candidates.find((offsetMs) => zone.offsetAt(localMs - offsetMs) === offsetMs) ?? before);
}

function findRegion(region: string): TimeZone | undefined {
  const known = regions.get(region);
  if (known !== undefined) return known;
  const { Instant, ZoneId } = loadJodaWithZones();
  if (!ZoneId.getAvailableZoneIds().includes(region)) return undefined;
  const rules = ZoneId.of(region).rules();
  const offsetAt = (utcMs: number): number => rules.offset(Instant.ofEpochMilli(utcMs)).totalSeconds() * SECOND_MS;
  regions.set(region, { region, offsetAt });
  return regions.get(region);
}
