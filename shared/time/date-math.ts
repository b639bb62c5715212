// An anchor, which is `now` or a date followed by `||`, then steps such as `+1M`, `-2d` and `/d`.
import { PleiadError } from '../errors/error.js';
import { addUnits, type CalendarUnit, DAY_MS, startOfUnit, TIME_MS_MAX, UNIT_MS } from './calendar.js';
import type { DateFormat } from './date-format.js';
import { type TimeZone, toUtc } from './time-zone.js';

export interface DateMathContext {
  readonly format: DateFormat;
  readonly nowMs: number;
  readonly zone: TimeZone;
  /** `/d` gives the day's last millisecond, and so does a date without a time. */
  readonly roundUp: boolean;
}

const STEPS_LENGTH_MAX = 1000;

const UNITS: Readonly<Record<string, CalendarUnit | undefined>> = {
  y: 'year',
  M: 'month',
  w: 'week',
  d: 'day',
  h: 'hour',
  H: 'hour',
  m: 'minute',
  s: 'second',
};

/** Milliseconds since 1970. */
export function parseDateMath(text: string, context: DateMathContext): number {
  if (text.startsWith('now')) return applySteps(context.nowMs, text.slice('now'.length), context);
  const anchorEnd = text.indexOf('||');
  if (anchorEnd < 0) return parseAnchor(text, context);
  const anchorMs = parseAnchor(text.slice(0, anchorEnd), { ...context, roundUp: false });
  return applySteps(anchorMs, text.slice(anchorEnd + '||'.length), context);
}

function parseAnchor(text: string, { format, zone, roundUp }: DateMathContext): number {
  if (text === '') throw parseError('cannot parse empty date');
  const timeMs = format.tryParse(text, zone, roundUp);
  if (Number.isNaN(timeMs)) throw parseError(`failed to parse date field [${text}] with format [${format.name}]`);
  return timeMs;
}

function applySteps(anchorMs: number, math: string, { zone, roundUp }: DateMathContext): number {
  if (math.length > STEPS_LENGTH_MAX) throw parseError(`date math is longer than [${STEPS_LENGTH_MAX}] characters`);
  const checked = (timeMs: number): number => {
    if (Math.abs(timeMs) <= TIME_MS_MAX) return timeMs;
    throw parseError(`date math [${math}] is out of range`);
  };
  /** Days and longer units follow the wall clock, and shorter ones the time that passes. */
  const add = (timeMs: number, count: number, unit: CalendarUnit): number => {
    if (UNIT_MS[unit] < DAY_MS) return checked(addUnits(timeMs, count, unit));
    return onWallClock(timeMs, zone, (localMs) => checked(addUnits(localMs, count, unit)));
  };

  let timeMs = checked(anchorMs);
  for (const [, operator, digits, letter] of math.matchAll(/(.)(\d*)(.?)/gs)) {
    if (!'+-/'.includes(operator)) throw parseError(`operator not supported for date math [${math}]`);
    if (letter === '') throw parseError(`truncated date math [${math}]`);
    const unit = UNITS[letter];
    if (unit === undefined) throw parseError(`unit [${letter}] not supported for date math [${math}]`);
    const count = digits === '' ? 1 : Number(digits);

    if (operator === '/') {
      if (count !== 1) throw parseError(`rounding \`/\` can only be used on single unit types [${math}]`);
      timeMs = onWallClock(timeMs, zone, (localMs) => startOfUnit(localMs, unit));
      if (roundUp) timeMs = add(timeMs, 1, unit) - 1;
    } else {
      timeMs = add(timeMs, operator === '-' ? -count : count, unit);
    }
  }
  return timeMs;
}

function onWallClock(timeMs: number, zone: TimeZone, change: (localMs: number) => number): number {
  const offsetMs = zone.offsetAt(timeMs);
  return toUtc(change(timeMs + offsetMs), zone, offsetMs);
}

function parseError(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}
