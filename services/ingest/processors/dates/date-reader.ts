import { illegalArgument } from '#shared/errors/common.js';
import { SECOND_MS, TIME_MS_MAX } from '#shared/time/calendar.js';
import { type DateFormat, dateFormatOf } from '#shared/time/date-format.js';
import { NAMED_FORMATS } from '#shared/time/formats/named.js';
import { type DateLocale, localeOf } from '#shared/time/locale.js';
import { type TimeZone, timeZoneOf } from '#shared/time/time-zone.js';
import type { IngestDocument } from '../../pipeline/document.js';
import type { Options } from '../../pipeline/options.js';

export interface ZonedTime {
  readonly timeMs: number;
  /** Those beyond the millisecond. */
  readonly nanos: number;
  readonly zone: TimeZone;
}

interface Notation {
  /** NaN if the text is not in this notation. */
  parse(text: string, zone: TimeZone, locale: DateLocale): number;
  nanosOf?(text: string): number;
}

const TAI64N = /^@?[\da-f]([\da-f]{15})([\da-f]{8})$/i;
/** How far atomic time was ahead when Unix time began. */
const TAI_LEAD_SECONDS = 10;
const FINER_THAN_MS = /[.,]\d{4}/;

/** Reads a text in the first of the formats that fits, by the options `timezone` and `locale`. */
export function dateReaderOf(
  options: Options,
  key: string,
  fallback?: string[],
): (text: string, document: IngestDocument) => ZonedTime {
  const formats = options.strings(key) ?? fallback ?? options.missing(key);
  const notations = options.blaming(key, () => formats.map(notationOf));
  const zoneOf = options.template('timezone', timeZoneOf, 'UTC');
  const localeFor = options.template('locale', localeOf, 'ROOT');
  return (text, document) => {
    const zone = zoneOf(document);
    const locale = localeFor(document);
    for (const notation of notations) {
      const timeMs = notation.parse(text, zone, locale);
      if (!(Math.abs(timeMs) <= TIME_MS_MAX)) continue;
      return { timeMs, nanos: FINER_THAN_MS.test(text) ? (notation.nanosOf?.(text) ?? 0) : 0, zone };
    }
    throw illegalArgument(`unable to parse date [${text}]`);
  };
}

function notationOf(name: string): Notation {
  if (name === 'TAI64N') return { parse: parseTai64n };
  const format = dateFormatOf(ALIASES.get(name) ?? name);
  const hasYear = ALIASES.has(name) || NAMED_FORMATS.has(name) || /[yuY]/.test(name.replace(/'[^']*'/g, ''));
  if (!hasYear) return inCurrentYear(dateFormatOf(`yyyy ${name}`));
  return { parse: (text, zone, locale) => locale.parse(format, text, zone), nanosOf: (text) => format.nanosOf(text) };
}

const ALIASES = new Map([
  ['ISO8601', 'strict_date_optional_time'],
  ['UNIX', 'epoch_second'],
  ['UNIX_MS', 'epoch_millis'],
]);

/** For a format such as syslog's, which leaves the year out. */
function inCurrentYear(withYear: DateFormat): Notation {
  const dated = (text: string): string => `${new Date().getUTCFullYear()} ${text}`;
  return {
    parse: (text, zone, locale) => locale.parse(withYear, dated(text), zone),
    nanosOf: (text) => withYear.nanosOf(dated(text)),
  };
}

function parseTai64n(text: string): number {
  const [, seconds = '', nanos = ''] = TAI64N.exec(text) ?? [];
  return (parseInt(seconds, 16) - TAI_LEAD_SECONDS) * SECOND_MS + Math.floor(parseInt(nanos, 16) / 1e6);
}
