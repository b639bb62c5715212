// js-joda's own resolution wants a whole date or time. Elasticsearch fills in what the text leaves out.
import type { LocalDate, TemporalAccessor, TemporalField } from '@js-joda/core';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, TIME_MS_MAX } from '../calendar.js';
import type { Joda } from '../joda.js';
import { fixedZone, type TimeZone, timeZoneOf, toUtc } from '../time-zone.js';

const NANOS_PER_MS = 1e6;

/** The field's value, if the text gave one. Throws if that is out of range. */
type Read = (field: TemporalField) => number | undefined;

/** Milliseconds since 1970. Throws, or gives NaN, if the fields name no time. */
export function resolveFields(joda: Joda, fields: TemporalAccessor, zone: TimeZone, roundUp: boolean): number {
  const read: Read = (field) =>
    fields.isSupported(field) ? field.range().checkValidValue(fields.get(field), field) : undefined;

  const date = resolveDate(joda, read);
  const weekday = read(joda.ChronoField.DAY_OF_WEEK);
  const namesDay =
    fields.isSupported(joda.ChronoField.DAY_OF_MONTH) && fields.isSupported(joda.ChronoField.YEAR_OF_ERA);
  if (namesDay && weekday !== undefined && weekday !== date.dayOfWeek().value()) return NaN;

  const localMs = date.toEpochDay() * DAY_MS + resolveTimeOfDay(joda, read, roundUp);
  if (Math.abs(localMs) > TIME_MS_MAX) return NaN;
  const offsetSeconds = read(joda.ChronoField.OFFSET_SECONDS);
  if (offsetSeconds !== undefined) return toUtc(localMs, fixedZone(offsetSeconds * SECOND_MS));
  const zoneId = fields.query(joda.TemporalQueries.zoneId());
  return toUtc(localMs, zoneId ? timeZoneOf(zoneId.id()) : zone);
}

function resolveDate({ ChronoField, IsoFields, LocalDate }: Joda, read: Read): LocalDate {
  const weekYear = read(IsoFields.WEEK_BASED_YEAR);
  const month = read(ChronoField.MONTH_OF_YEAR);
  if (weekYear !== undefined && month === undefined) {
    // 4 January is always in the first week.
    return LocalDate.of(weekYear, 1, 4)
      .plusWeeks((read(IsoFields.WEEK_OF_WEEK_BASED_YEAR) ?? 1) - 1)
      .with(ChronoField.DAY_OF_WEEK, read(ChronoField.DAY_OF_WEEK) ?? 1);
  }
  const yearOfEra = read(ChronoField.YEAR_OF_ERA);
  const isBeforeYearOne = yearOfEra !== undefined && read(ChronoField.ERA) === 0;
  const year = isBeforeYearOne ? 1 - yearOfEra : (yearOfEra ?? read(ChronoField.YEAR) ?? weekYear ?? 1970);
  const dayOfYear = read(ChronoField.DAY_OF_YEAR);
  if (dayOfYear !== undefined) return LocalDate.ofYearDay(year, dayOfYear);
  const quarter = read(IsoFields.QUARTER_OF_YEAR) ?? 1;
  return LocalDate.of(year, month ?? quarter * 3 - 2, read(ChronoField.DAY_OF_MONTH) ?? 1);
}

function resolveTimeOfDay(joda: Joda, read: Read, roundUp: boolean): number {
  const { ChronoField } = joda;
  const nanoOfDay = read(ChronoField.NANO_OF_DAY);
  const wholeMs = nanoOfDay === undefined ? read(ChronoField.MILLI_OF_DAY) : Math.floor(nanoOfDay / NANOS_PER_MS);
  if (wholeMs !== undefined) return wholeMs;

  const hour = resolveHour(joda, read) ?? (roundUp ? 23 : 0);
  const minute = read(ChronoField.MINUTE_OF_HOUR) ?? (roundUp ? 59 : 0);
  const second = read(ChronoField.SECOND_OF_MINUTE) ?? (roundUp ? 59 : 0);
  const nano = read(ChronoField.NANO_OF_SECOND) ?? (roundUp ? 999_999_999 : 0);
  return hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS + Math.floor(nano / NANOS_PER_MS);
}

function resolveHour({ ChronoField }: Joda, read: Read): number | undefined {
  const ofDay = read(ChronoField.HOUR_OF_DAY) ?? read(ChronoField.CLOCK_HOUR_OF_DAY);
  if (ofDay !== undefined) return ofDay % 24;
  const ofHalfDay = read(ChronoField.HOUR_OF_AMPM) ?? read(ChronoField.CLOCK_HOUR_OF_AMPM);
  return ofHalfDay === undefined ? undefined : (ofHalfDay % 12) + 12 * (read(ChronoField.AMPM_OF_DAY) ?? 0);
}
