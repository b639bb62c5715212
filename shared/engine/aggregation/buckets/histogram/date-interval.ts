import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { parseDurationMs } from '#shared/settings/units.js';
import { calendarRounding, calendarUnitOf, fixedRounding, type Rounding } from '#shared/time/rounding.js';
import { checkTime } from '../../keys/period-keys.js';

/** `interval` is the older option, which takes either kind. */
const INTERVAL_KEYS = ['calendar_interval', 'fixed_interval', 'interval'] as const;

/** A bare number counts hours from UTC. */
export function readTimeZone(options: ObjectReader): string | undefined {
  const zone = options.scalar('time_zone');
  if (typeof zone !== 'number') return zone?.toString();
  return `${zone < 0 ? '-' : '+'}${String(Math.abs(zone)).padStart(2, '0')}:00`;
}

export function readOffsetMs(options: ObjectReader): number {
  const text = options.string('offset') ?? '0';
  const lengthMs = lengthOf(text.replace(/^[+-]/, ''), 'date_histogram.offset');
  return text.startsWith('-') ? -lengthMs : lengthMs;
}

export function readRounding(options: ObjectReader, timeZone: string | undefined, offsetMs: number): Rounding {
  const [key, other] = INTERVAL_KEYS.filter((candidate) => options.string(candidate) !== undefined);
  if (key === undefined) throw illegalArgument('[date_histogram] requires [calendar_interval] or [fixed_interval]');
  if (other !== undefined) throw options.error(`Cannot use [${key}] with [${other}] configuration option.`);

  const text = options.string(key) ?? '';
  const unit = key === 'fixed_interval' ? undefined : calendarUnitOf(text);
  if (unit !== undefined) return calendarRounding(unit, timeZone, offsetMs);
  if (key !== 'calendar_interval') return fixedRounding(lengthOf(text, `date_histogram.${key}`), timeZone, offsetMs);
  throw options.error(`The supplied interval [${text}] could not be parsed as a calendar interval.`);
}

/** A bare number counts milliseconds. */
function lengthOf(text: string, name: string): number {
  return checkTime(/^\d+$/.test(text) ? Number(text) : Math.floor(parseDurationMs(text, name)));
}
