// Patterns such as `yyyy-MM-dd HH:mm:ss` or a web server's `dd/MMM/yyyy:HH:mm:ss Z`, where every character has its
// place. They are the commonest after ISO dates, and this reads one twenty times faster than js-joda.
import { daysInMonth, HOUR_MS, MINUTE_MS, SECOND_MS, startOfDate } from '../calendar.js';
import { type TimeZone, toUtc } from '../time-zone.js';
import { ZERO } from '../../text/ascii.js';

/** The pattern letters that stand for digits. */
const FIELDS = ['yyyy', 'MM', 'dd', 'HH', 'mm', 'ss', 'SSS'];
/** The parts that are more than digits, each as a text of its width. */
const WORDS = new Map([
  ['MMM', 'Jan'],
  ['Z', '+0000'],
]);
const MONTHS = new Map('Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ').map((name, i) => [name, i + 1]));
const OFFSET = /^[+-]\d\d[0-5]\d$/;
const OFFSET_MS_MAX = 18 * HOUR_MS;
const LITERAL = /^(?:'[^']+'|[-/:., _])$/;
/** In `fieldAt`, the mark of a character that stands for itself. */
const NO_FIELD = -1;
/** Likewise, of a character of one of the WORDS. */
const IN_WORD = -2;

export class FixedWidthParser {
  /** For each character of a date, the index in FIELDS of the number that it is a digit of. */
  private readonly fieldAt: number[];
  private readonly layout: string;
  /** Where the month's name and the offset start, or -1. */
  private readonly monthAt: number;
  private readonly offsetAt: number;
  private readonly values = new Int32Array(FIELDS.length);
  private readonly defaults: Int32Array;
  private readonly roundUpDefaults: Int32Array;

  /** Undefined if the pattern is not of this kind. */
  static of(parts: readonly string[]): FixedWidthParser | undefined {
    const spelled = parts.map((part) => (part === 'uuuu' ? 'yyyy' : part));
    const fits = spelled.every(
      (part, i) => LITERAL.test(part) || ((FIELDS.includes(part) || WORDS.has(part)) && spelled.indexOf(part) === i),
    );
    return fits && !(parts.includes('MM') && parts.includes('MMM')) ? new FixedWidthParser(spelled) : undefined;
  }

  private constructor(parts: readonly string[]) {
    const texts = parts.map((part) => WORDS.get(part) ?? part.replaceAll("'", ''));
    this.layout = texts.join('');
    this.fieldAt = parts.flatMap((part, i) =>
      new Array<number>(texts[i].length).fill(WORDS.has(part) ? IN_WORD : FIELDS.indexOf(part)),
    );
    const startOf = (part: string): number =>
      parts.includes(part) ? texts.slice(0, parts.indexOf(part)).join('').length : -1;
    this.monthAt = startOf('MMM');
    this.offsetAt = startOf('Z');
    const whereMissing = (...values: number[]): Int32Array =>
      Int32Array.from(values, (value, field) => (parts.includes(FIELDS[field]) ? 0 : value));
    this.defaults = whereMissing(1970, 1, 1, 0, 0, 0, 0);
    this.roundUpDefaults = whereMissing(1970, 1, 1, 23, 59, 59, 999);
  }

  parse(text: string, zone: TimeZone, roundUp: boolean): number {
    if (!this.readFields(text, roundUp ? this.roundUpDefaults : this.defaults)) return NaN;
    const { values, monthAt, offsetAt } = this;
    const [year, monthNumber, day, hour, minute, second, millisecond] = values;
    const month = monthAt < 0 ? monthNumber : (MONTHS.get(text.slice(monthAt, monthAt + 3)) ?? 0);
    if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return NaN;
    if (hour > 23 || minute > 59 || second > 59) return NaN;
    const timeOfDayMs = hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS + millisecond;
    const localMs = startOfDate(year, month, day) + timeOfDayMs;
    return offsetAt < 0 ? toUtc(localMs, zone) : localMs - offsetMsOf(text.slice(offsetAt, offsetAt + 5));
  }

  private readFields(text: string, defaults: Int32Array): boolean {
    const { fieldAt, layout, values } = this;
    if (text.length !== layout.length) return false;
    values.set(defaults);
    for (let at = 0; at < text.length; at++) {
      const field = fieldAt[at];
      if (field === IN_WORD) continue;
      const digit = text.charCodeAt(at) - ZERO;
      if (field === NO_FIELD ? text[at] !== layout[at] : digit < 0 || digit > 9) return false;
      if (field !== NO_FIELD) values[field] = values[field] * 10 + digit;
    }
    return true;
  }
}

/** NaN unless the text is an offset such as `+0530`. */
function offsetMsOf(text: string): number {
  if (!OFFSET.test(text)) return NaN;
  const offsetMs = Number(text.slice(1, 3)) * HOUR_MS + Number(text.slice(3)) * MINUTE_MS;
  if (offsetMs > OFFSET_MS_MAX) return NaN;
  return text[0] === '-' ? -offsetMs : offsetMs;
}
