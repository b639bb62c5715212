// Patterns such as `yyyy-MM-dd HH:mm:ss`, where every digit has its place. They are the commonest after ISO dates, and
// this reads one twenty times faster than js-joda.
import { daysInMonth, HOUR_MS, MINUTE_MS, SECOND_MS, startOfDate } from '../calendar.js';
import { type TimeZone, toUtc } from '../time-zone.js';

/** The pattern letters that stand for digits. */
const FIELDS = ['yyyy', 'MM', 'dd', 'HH', 'mm', 'ss', 'SSS'];
const LITERAL = /^(?:'[^']+'|[-/:., _])$/;
const ZERO = 0x30;
/** In `fieldAt`, the mark of a character that stands for itself. */
const NO_FIELD = -1;

export class FixedWidthParser {
  /** For each character of a date, the index in FIELDS of the number that it is a digit of. */
  private readonly fieldAt: number[];
  private readonly layout: string;
  private readonly values = new Int32Array(FIELDS.length);
  private readonly defaults: Int32Array;
  private readonly roundUpDefaults: Int32Array;

  /** Undefined if the pattern is not of this kind. */
  static of(parts: readonly string[]): FixedWidthParser | undefined {
    const spelled = parts.map((part) => (part === 'uuuu' ? 'yyyy' : part));
    const fits = spelled.every(
      (part, i) => LITERAL.test(part) || (FIELDS.includes(part) && spelled.indexOf(part) === i),
    );
    return fits ? new FixedWidthParser(spelled) : undefined;
  }

  private constructor(parts: readonly string[]) {
    const texts = parts.map((part) => part.replaceAll("'", ''));
    this.layout = texts.join('');
    this.fieldAt = parts.flatMap((part, i) => new Array<number>(texts[i].length).fill(FIELDS.indexOf(part)));
    const whereMissing = (...values: number[]): Int32Array =>
      Int32Array.from(values, (value, field) => (parts.includes(FIELDS[field]) ? 0 : value));
    this.defaults = whereMissing(1970, 1, 1, 0, 0, 0, 0);
    this.roundUpDefaults = whereMissing(1970, 1, 1, 23, 59, 59, 999);
  }

  parse(text: string, zone: TimeZone, roundUp: boolean): number {
    if (!this.readFields(text, roundUp ? this.roundUpDefaults : this.defaults)) return NaN;
    const [year, month, day, hour, minute, second, millisecond] = this.values;
    if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return NaN;
    if (hour > 23 || minute > 59 || second > 59) return NaN;
    const timeOfDayMs = hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS + millisecond;
    return toUtc(startOfDate(year, month, day) + timeOfDayMs, zone);
  }

  private readFields(text: string, defaults: Int32Array): boolean {
    const { fieldAt, layout, values } = this;
    if (text.length !== layout.length) return false;
    values.set(defaults);
    for (let at = 0; at < text.length; at++) {
      const field = fieldAt[at];
      const digit = text.charCodeAt(at) - ZERO;
      if (field === NO_FIELD ? text[at] !== layout[at] : digit < 0 || digit > 9) return false;
      if (field !== NO_FIELD) values[field] = values[field] * 10 + digit;
    }
    return true;
  }
}
