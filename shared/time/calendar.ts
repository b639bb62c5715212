// The Gregorian calendar, without zones. A "local" time counts the milliseconds from 1970 on a wall clock.

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
export const WEEK_MS = 7 * DAY_MS;

/** Some 250,000 years either side of 1970: a margin short of what a `Date` holds. */
export const TIME_MS_MAX = 8e15;

export type CalendarUnit = 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';

/** The longest that each unit lasts on a wall clock. */
export const UNIT_MS: Readonly<Record<CalendarUnit, number>> = {
  second: SECOND_MS,
  minute: MINUTE_MS,
  hour: HOUR_MS,
  day: DAY_MS,
  week: WEEK_MS,
  month: 31 * DAY_MS,
  quarter: 92 * DAY_MS,
  year: 366 * DAY_MS,
};

const UNIT_MONTHS: Readonly<Partial<Record<CalendarUnit, number>>> = { month: 1, quarter: 3, year: 12 };
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const LEAP_YEARS_BEFORE_1970 = 477;
const FIRST_MONDAY_MS = 4 * DAY_MS;

export function isLeapYear(year: number): boolean {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

/** Months count from 1. */
export function daysInMonth(year: number, month: number): number {
  return month === 2 && isLeapYear(year) ? 29 : DAYS_BEFORE_MONTH[month] - DAYS_BEFORE_MONTH[month - 1];
}

/** The local midnight that starts a day. `Date.UTC` is slower, and takes the year 19 for 1919. */
export function startOfDate(year: number, month: number, day: number): number {
  const lastWithPassedFebruary = month > 2 ? year : year - 1;
  const leapDays = leapYearsThrough(lastWithPassedFebruary) - LEAP_YEARS_BEFORE_1970;
  return ((year - 1970) * 365 + leapDays + DAYS_BEFORE_MONTH[month - 1] + day - 1) * DAY_MS;
}

/** Weeks start on Monday. */
export function startOfUnit(localMs: number, unit: CalendarUnit): number {
  if (unit === 'week') return floorTo(localMs - FIRST_MONDAY_MS, WEEK_MS) + FIRST_MONDAY_MS;
  const months = UNIT_MONTHS[unit];
  if (months === undefined) return floorTo(localMs, UNIT_MS[unit]);
  const date = new Date(localMs);
  return startOfDate(date.getUTCFullYear(), floorTo(date.getUTCMonth(), months) + 1, 1);
}

/** A month after 31 January is the last day of February. */
export function addUnits(localMs: number, count: number, unit: CalendarUnit): number {
  const months = UNIT_MONTHS[unit];
  if (months === undefined) return localMs + count * UNIT_MS[unit];
  const date = new Date(localMs);
  const monthsFromYearZero = date.getUTCFullYear() * 12 + date.getUTCMonth() + count * months;
  const year = Math.floor(monthsFromYearZero / 12);
  const month = monthsFromYearZero - year * 12 + 1;
  const timeOfDayMs = localMs - floorTo(localMs, DAY_MS);
  return startOfDate(year, month, Math.min(date.getUTCDate(), daysInMonth(year, month))) + timeOfDayMs;
}

export function floorTo(value: number, step: number): number {
  return Math.floor(value / step) * step;
}

function leapYearsThrough(year: number): number {
  return Math.floor(year / 4) - Math.floor(year / 100) + Math.floor(year / 400);
}
