// Java's date patterns, on js-joda.
import type { DateTimeFormatter, DateTimeFormatterBuilder } from '@js-joda/core';
import { SECOND_MS } from '../calendar.js';
import { loadEnglish, loadJoda, loadJodaWithZones } from '../joda.js';
import type { TimeZone } from '../time-zone.js';
import { FixedWidthParser } from './fixed-width.js';
import type { Notation } from './notation.js';
import { resolveFields } from './resolve-fields.js';

/** Quoted text, a template's placeholder, a run of one letter, or any other character. */
const PART = /(?:'[^']*')+|\{\w+\}|([a-zA-Z])\1*|./gs;
const NAMES = /^(?:[ML]{3,}|[Qq]{3,}|[ec]{3,}|E+|a|G+|z+)$/;

type Purpose = 'print' | 'parse' | 'parse leniently';

/** Throws if the pattern is not valid. */
export function patternNotation(pattern: string): Notation {
  const parts = partsOf(pattern);
  if (parts.some((part) => part.startsWith('{'))) throw new Error("Pattern includes reserved character: '{'");
  return notationOf(parts, 'parse');
}

/** A pattern that may hold `{fraction}`, for a point and up to nine digits, and `{zone}`, for an offset of any style. */
export function templateNotation(template: string, strict: boolean): Notation {
  return notationOf(partsOf(template), strict ? 'parse' : 'parse leniently');
}

function notationOf(parts: readonly string[], purpose: Purpose): Notation {
  const create = (): Notation => new PatternNotation(build(parts, purpose), build(parts, 'print'));
  const parser = purpose === 'parse' ? FixedWidthParser.of(parts) : undefined;
  if (parser === undefined) return create();
  let printer: Notation | undefined;
  return {
    parse: (text, zone, roundUp) => parser.parse(text, zone, roundUp),
    format: (timeMs, zone, nanos) => (printer ??= create()).format(timeMs, zone, nanos),
  };
}

class PatternNotation implements Notation {
  private readonly joda = loadJoda();

  constructor(
    private readonly parser: DateTimeFormatter,
    private readonly printer: DateTimeFormatter,
  ) {}

  parse(text: string, zone: TimeZone, roundUp: boolean): number {
    const position = new this.joda.ParsePosition(0);
    try {
      const fields = this.parser.parseUnresolved(text, position);
      return fields === null || position.getIndex() < text.length
        ? NaN
        : resolveFields(this.joda, fields, zone, roundUp);
    } catch (error) {
      // js-joda throws at a value that is out of range, such as a thirteenth month, or too long for a double.
      if (error instanceof this.joda.DateTimeException || error instanceof this.joda.ArithmeticException) return NaN;
      throw error;
    }
  }

  nanosOf(text: string): number {
    const { NANO_OF_SECOND } = this.joda.ChronoField;
    const fields = this.parser.parseUnresolved(text, new this.joda.ParsePosition(0));
    return fields?.isSupported(NANO_OF_SECOND) ? fields.get(NANO_OF_SECOND) % 1e6 : 0;
  }

  format(timeMs: number, zone: TimeZone, nanos = 0): string {
    const { Instant, ZoneId, ZoneOffset } = this.joda;
    const zoneId = zone.region ? ZoneId.of(zone.region) : ZoneOffset.ofTotalSeconds(zone.offsetAt(timeMs) / SECOND_MS);
    return this.printer.format(Instant.ofEpochMilli(timeMs).plusNanos(nanos).atZone(zoneId));
  }
}

function partsOf(pattern: string): string[] {
  return pattern.match(PART) ?? [];
}

function build(parts: readonly string[], purpose: Purpose): DateTimeFormatter {
  const locale = parts.some((part) => NAMES.test(part)) ? loadEnglish() : undefined;
  const joda = parts.includes('VV') ? loadJodaWithZones() : loadJoda();
  const builder = new joda.DateTimeFormatterBuilder();
  for (const part of parts) append(builder, part, purpose);
  const formatter = builder.toFormatter();
  return locale === undefined ? formatter : (formatter as Localizable).withLocale(locale);
}

/** What the locale plug-in adds. */
type Localizable = DateTimeFormatter & { withLocale(locale: unknown): DateTimeFormatter };

function append(builder: DateTimeFormatterBuilder, part: string, purpose: Purpose): DateTimeFormatterBuilder {
  const { ChronoField, IsoFields, SignStyle } = loadJoda();
  if (part === '{fraction}') {
    return builder.appendFraction(ChronoField.NANO_OF_SECOND, purpose === 'print' ? 3 : 1, 9, true);
  }
  if (part === '{zone}') return builder.appendPattern(purpose === 'print' ? 'XXX' : '[XXX][XX][X]');

  // js-joda takes weeks from a locale, and Elasticsearch's are ISO 8601's.
  const letters = purpose === 'parse leniently' && /^[a-zA-Z]/.test(part) ? part[0] : part;
  if (letters === 'YY') return builder.appendValueReduced(IsoFields.WEEK_BASED_YEAR, 2, 2, 2000);
  if (/^Y+$/.test(letters))
    return builder.appendValue(
      IsoFields.WEEK_BASED_YEAR,
      letters.length,
      Math.max(4, letters.length),
      SignStyle.NORMAL,
    );
  if (/^ww?$/.test(letters))
    return builder.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, letters.length, 2, SignStyle.NOT_NEGATIVE);
  if (/^(ee?|c)$/.test(letters)) return builder.appendValue(ChronoField.DAY_OF_WEEK, letters.length);
  if (letters === 'W') throw new Error('the pattern letter [W] is not supported');
  return builder.appendPattern(letters);
}
