// `year[-month[-day]][Thour[:minute[:second[.fraction]]][zone]]`. Nearly every date comes this way, so it is read by
// hand, without allocating.
import { COLON, COMMA, MINUS, PLUS, POINT, UPPER_T, UPPER_Z, ZERO } from '../../text/ascii.js';
import { DAY_MS, daysInMonth, floorTo, HOUR_MS, MINUTE_MS, SECOND_MS, startOfDate, TIME_MS_MAX } from '../calendar.js';
import { findTimeZone, type TimeZone, toUtc } from '../time-zone.js';
import { type Notation, readNanos, writeNanos } from './notation.js';

const FRACTION_DIGITS_MAX = 9;
const ZONE_LENGTH_MIN = '+01'.length;
/** What the last digit of a fraction stands for, by its length. */
const DIGIT_MS = [100, 10, 1];
/** By the minute of the day. */
const printedMinutes: (string | undefined)[] = new Array<undefined>(DAY_MS / MINUTE_MS);

const padded = (value: number, digits: number): string => String(Math.floor(value)).padStart(digits, '0');

function printMinute(minute: number): string {
  return (printedMinutes[minute] ??= `T${padded(minute / 60, 2)}:${padded(minute % 60, 2)}:`);
}

function printSeconds(ms: number): string {
  return `${padded(ms / SECOND_MS, 2)}.${padded(ms % SECOND_MS, 3)}Z`;
}

export class IsoNotation implements Notation {
  private text = '';
  private at = 0;
  private printedDay = { ms: NaN, text: '' };

  /** Unless it is `strict`, a number may lack its leading zeros. */
  constructor(
    private readonly strict: boolean,
    private readonly writesNanos = false,
  ) {}

  parse(text: string, zone: TimeZone, roundUp: boolean): number {
    this.text = text;
    this.at = 0;
    const dateMs = this.date();
    const hasTime = this.skip(UPPER_T) && this.at < text.length;
    const localMs = dateMs + this.timeOfDay(hasTime, roundUp);
    if (!(Math.abs(localMs) <= TIME_MS_MAX)) return NaN;
    if (this.at === text.length) return toUtc(localMs, zone);
    return hasTime ? this.inOwnZone(localMs) : NaN;
  }

  nanosOf(text: string): number {
    return readNanos(/[.,]\d{3}(\d+)/.exec(text)?.[1]);
  }

  format(timeMs: number, zone: TimeZone, nanos = 0): string {
    const offsetMs = zone.offsetAt(timeMs);
    let local = this.print(Math.trunc(timeMs + offsetMs));
    if (nanos > 0 && this.writesNanos) local = `${local.slice(0, -1)}${writeNanos(nanos)}Z`;
    if (offsetMs === 0) return local;
    const hoursAndMinutes = new Date(Math.abs(offsetMs)).toISOString().slice(11, 16);
    return `${local.slice(0, -1)}${offsetMs < 0 ? '-' : '+'}${hoursAndMinutes}`;
  }

  /** `toISOString` takes a microsecond, and times mostly come in order, so it prints only each new day. */
  private print(localMs: number): string {
    const dayMs = floorTo(localMs, DAY_MS);
    if (dayMs !== this.printedDay.ms) {
      // Java pads a year to four digits, where JavaScript pads those with a sign to six.
      const text = new Date(dayMs).toISOString().replace(/^([+-])0{1,2}/, '$1');
      this.printedDay = { ms: dayMs, text: text.slice(0, text.indexOf('T')) };
    }
    const ms = localMs - dayMs;
    const minute = Math.floor(ms / MINUTE_MS);
    const rest = ms - minute * MINUTE_MS;
    return this.printedDay.text + printMinute(minute) + (rest === 0 ? '00.000Z' : printSeconds(rest));
  }

  private date(): number {
    const year = this.year();
    const month = this.skip(MINUS) ? this.field(1, 12) : 1;
    const day = this.skip(MINUS) ? this.field(1, daysInMonth(year, month)) : 1;
    return startOfDate(year, month, day);
  }

  /** Only a sign lets a strict year run past four digits, so a count of milliseconds is not taken for one. */
  private year(): number {
    const digitsMin = this.strict ? 4 : 1;
    if (this.skip(MINUS)) return -this.digits(digitsMin, 5);
    if (this.skip(PLUS)) return this.digits(5, 6);
    return this.digits(digitsMin, this.strict ? 4 : 5);
  }

  private timeOfDay(isGiven: boolean, roundUp: boolean): number {
    const missing = roundUp ? 1 : 0;
    if (!isGiven) return missing * (24 * HOUR_MS - 1);
    let timeMs = this.field(0, 23) * HOUR_MS;
    if (!this.skip(COLON)) return timeMs + missing * (HOUR_MS - 1);
    timeMs += this.field(0, 59) * MINUTE_MS;
    if (!this.skip(COLON)) return timeMs + missing * (MINUTE_MS - 1);
    timeMs += this.field(0, 59) * SECOND_MS;
    return timeMs + (this.skip(POINT) || this.skip(COMMA) ? this.fraction() : missing * (SECOND_MS - 1));
  }

  private fraction(): number {
    const start = this.at;
    const ms = this.digits(1, DIGIT_MS.length) * DIGIT_MS[this.at - start - 1];
    this.digits(0, FRACTION_DIGITS_MAX - DIGIT_MS.length);
    return ms;
  }

  private inOwnZone(localMs: number): number {
    if (this.at === this.text.length - 1) return this.skip(UPPER_Z) ? localMs : NaN;
    const name = this.text.slice(this.at);
    const zone = name.length >= ZONE_LENGTH_MIN ? findTimeZone(name) : undefined;
    return zone === undefined ? NaN : toUtc(localMs, zone);
  }

  private field(min: number, max: number): number {
    const value = this.digits(this.strict ? 2 : 1, 2);
    return value >= min && value <= max ? value : NaN;
  }

  private digits(countMin: number, countMax: number): number {
    const { text, at: start } = this;
    let value = 0;
    let at = start;
    for (const end = Math.min(start + countMax, text.length); at < end; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit >>> 0 > 9) break;
      value = value * 10 + digit;
    }
    this.at = at;
    return at - start < countMin ? NaN : value;
  }

  private skip(character: number): boolean {
    if (this.at === this.text.length || this.text.charCodeAt(this.at) !== character) return false;
    this.at++;
    return true;
  }
}
