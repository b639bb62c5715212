// Date formats read English names and ISO 8601's weeks. A locale brings a text to those, with what `Intl` knows of it.
import { LRUCache } from 'lru-cache';
import { illegalArgument } from '../errors/common.js';
import { DAY_MS, floorTo, startOfDate, startOfUnit, WEEK_MS } from './calendar.js';
import { DateFormat, dateFormatOf } from './date-format.js';
import { type TimeZone, toUtc, UTC } from './time-zone.js';

export interface DateLocale {
  /** As `DateFormat.tryParse`. */
  parse(format: DateFormat, text: string, zone: TimeZone, roundUp?: boolean): number;
}

/** Monday is day 1. The first week of a year is the first that has `minimalDays` in it. */
interface WeekRules {
  readonly firstDay: number;
  readonly minimalDays?: number;
}

const ROOT: DateLocale = { parse: (format, text, zone, roundUp) => format.tryParse(text, zone, roundUp) };
const ROOT_NAMES = ['', 'root', 'english', 'en'];
const WORD = /[\p{L}\p{M}]+\.?/gu;
const MONDAY_MS = startOfDate(2024, 1, 1);

const locales = new LRUCache<string, DateLocale>({ max: 100, memoMethod: newLocale });

/** Takes a language tag, such as `de` or `en-US`. */
export function localeOf(name: string): DateLocale {
  return ROOT_NAMES.includes(name.toLowerCase()) ? ROOT : locales.memo(name);
}

/** A format that reads dates as the locale writes them. It prints them as any other format does. */
export function localFormatOf(name: string, localeName: string): DateFormat {
  const locale = localeOf(localeName);
  return locale === ROOT ? dateFormatOf(name) : new LocalFormat(dateFormatOf(name), locale);
}

class LocalFormat extends DateFormat {
  constructor(
    private readonly english: DateFormat,
    private readonly locale: DateLocale,
  ) {
    super(english.name);
  }

  override tryParse(text: string, zone: TimeZone = UTC, roundUp = false): number {
    return this.locale.parse(this.english, text, zone, roundUp);
  }
}

function newLocale(name: string): DateLocale {
  const tag = name.replaceAll('_', '-');
  if (
    !/^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?$/i.test(tag) ||
    Intl.DateTimeFormat.supportedLocalesOf(tag).length === 0
  ) {
    throw illegalArgument(`Unknown locale: ${name}`);
  }
  const locale = new Intl.Locale(tag) as Intl.Locale & { weekInfo?: WeekRules; getWeekInfo?(): WeekRules };
  const weeks = (locale.getWeekInfo?.() ?? locale.weekInfo) as WeekRules;
  const dictionaries = new Map<string, Map<string, string>>();
  return {
    parse(format, text, zone, roundUp) {
      const letters = format.name.replace(/'[^']*'/g, '');
      if (/^[^dDeEc]*$/.test(letters) && /Y.*w|w.*Y/.test(letters))
        return toUtc(inOwnWeek(format.tryParse(text, UTC, roundUp), weeks), zone);
      const [month, weekday] = [/[ML]{4}/.test(letters), /E{4}/.test(letters)].map((isLong) =>
        isLong ? 'long' : 'short',
      );
      const names = dictionaries.get(month + weekday) ?? englishNames(tag, month, weekday);
      dictionaries.set(month + weekday, names);
      return format.tryParse(
        text.replace(WORD, (word) => translate(word, names)),
        zone,
        roundUp,
      );
    },
  };
}

/** A point after a word may be an abbreviation's, or the format's own. */
function translate(word: string, names: ReadonlyMap<string, string>): string {
  const name = word.toLowerCase();
  const bare = word.endsWith('.') ? names.get(name.slice(0, -1)) : undefined;
  return names.get(name) ?? (bare === undefined ? word : `${bare}.`);
}

/** By the locale's names for weekdays and months, in lower case. */
function englishNames(tag: string, month: 'long' | 'short', weekday: 'long' | 'short'): Map<string, string> {
  const names = new Map<string, string>();
  const learn = (type: 'weekday' | 'month', options: Intl.DateTimeFormatOptions, timesMs: number[]): void => {
    const [own, english] = [tag, 'en-US'].map((language) => {
      const format = new Intl.DateTimeFormat(language, { ...options, calendar: 'gregory', timeZone: 'UTC' });
      return timesMs.map((timeMs) => format.formatToParts(timeMs).find((part) => part.type === type)?.value ?? '');
    });
    own.forEach((name, place) => names.set(name.toLowerCase(), english[place]));
  };
  const months = Array.from({ length: 12 }, (_, place) => startOfDate(2024, place + 1, 1));
  learn(
    'weekday',
    { weekday },
    Array.from({ length: 7 }, (_, day) => MONDAY_MS + day * DAY_MS),
  );
  // Some languages inflect a month that stands beside a day.
  learn('month', { month }, months);
  learn('month', { month, day: 'numeric' }, months);
  return names;
}

/** From a time on the Monday of an ISO week, to that on the first day of the locale's week with the same number. */
function inOwnWeek(isoMs: number, { firstDay, minimalDays = firstDay === 1 ? 4 : 1 }: WeekRules): number {
  const year = new Date(isoMs + 3 * DAY_MS).getUTCFullYear();
  const sinceFirstWeekMs = isoMs - startOfUnit(startOfDate(year, 1, 4), 'week');
  const someFirstDayMs = MONDAY_MS + (firstDay - 1) * DAY_MS;
  return floorTo(startOfDate(year, 1, minimalDays) - someFirstDayMs, WEEK_MS) + someFirstDayMs + sinceFirstWeekMs;
}
