import { LRUCache } from 'lru-cache';
import { illegalArgument } from '../errors/common.js';
import { TIME_MS_MAX } from './calendar.js';
import { NAMED_FORMATS } from './formats/named.js';
import { patternNotation } from './formats/pattern.js';
import type { Notation } from './formats/notation.js';
import { type TimeZone, UTC } from './time-zone.js';

export const DEFAULT_DATE_FORMAT = 'strict_date_optional_time||epoch_millis';

const FORMAT_LENGTH_MAX = 1000;

/** Reads dates in any of the notations that `||` separates, and writes them in the first. */
export class DateFormat {
  private readonly notations: readonly Notation[];

  constructor(readonly name: string) {
    if (name.length > FORMAT_LENGTH_MAX)
      throw illegalArgument(`a date format has at most ${FORMAT_LENGTH_MAX} characters`);
    this.notations = name.split('||').map((alternative) => notationOf(alternative, name));
  }

  /** Milliseconds since 1970, or NaN. `zone` applies if the text has none. See `Notation` for `roundUp`. */
  tryParse(text: string, zone: TimeZone = UTC, roundUp = false): number {
    for (const notation of this.notations) {
      const timeMs = notation.parse(text, zone, roundUp);
      if (!Number.isNaN(timeMs)) return timeMs;
    }
    return NaN;
  }

  parse(text: string, zone: TimeZone = UTC, roundUp = false): number {
    const timeMs = this.tryParse(text, zone, roundUp);
    if (Number.isNaN(timeMs)) throw illegalArgument(`failed to parse date field [${text}] with format [${this.name}]`);
    return timeMs;
  }

  /** The nanoseconds beyond the millisecond, which `parse` drops. */
  nanosOf(text: string): number {
    return this.notations.find((notation) => !Number.isNaN(notation.parse(text, UTC, false)))?.nanosOf?.(text) ?? 0;
  }

  format(timeMs: number, zone: TimeZone = UTC, nanos = 0): string {
    // What stands in for a missing value, such as the largest long, is no date.
    return Math.abs(timeMs) <= TIME_MS_MAX ? this.notations[0].format(Math.floor(timeMs), zone, nanos) : String(timeMs);
  }
}

const formats = new LRUCache<string, DateFormat>({ max: 256, memoMethod: (name) => new DateFormat(name) });

/** Throws if the format is not valid. */
export function dateFormatOf(name: string): DateFormat {
  return formats.memo(name);
}

function notationOf(alternative: string, format: string): Notation {
  // A leading 8 once chose Java's patterns over Joda's.
  const name = alternative.replace(/^8/, '');
  try {
    if (name.trim() === '') throw new Error('a format must not be empty');
    return NAMED_FORMATS.get(name)?.() ?? patternNotation(name);
  } catch (error) {
    throw illegalArgument(`Invalid format: [${format}]: ${(error as Error).message}`);
  }
}
