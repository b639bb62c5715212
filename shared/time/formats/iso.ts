// `year[-month[-day]][Thour[:minute[:second[.fraction]]][zone]]`. Nearly every date comes this way, so it is read by
// hand, without allocating.
import { DAY_MS, daysInMonth, floorTo, HOUR_MS, MINUTE_MS, SECOND_MS, startOfDate, TIME_MS_MAX } from '../calendar.js';
import { findTimeZone, type TimeZone, toUtc } from '../time-zone.js';
import { type Notation, readNanos, writeNanos } from './notation.js';

const [PLUS, COMMA, MINUS, POINT, ZERO, COLON, TIME_MARK, ZULU] = Buffer.from('+,-.0:TZ');
const FRACTION_DIGITS_MAX = 9;
const ZONE_LENGTH_MIN = '+01'.length;
/** Of the first digits of a fraction. */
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
    const hasTime = this.skip(TIME_MARK) && this.at < text.length;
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
    let fractionMs = 0;
    let count = 0;
    for (; count < FRACTION_DIGITS_MAX && this.digit() >= 0; count++, this.at++) {
      if (count < DIGIT_MS.length) fractionMs += this.digit() * DIGIT_MS[count];
    }
    return count === 0 ? NaN : fractionMs;
  }

  private inOwnZone(localMs: number): number {
    if (this.at === this.text.length - 1) return this.skip(ZULU) ? localMs : NaN;
    const name = this.text.slice(this.at);
    const zone = name.length >= ZONE_LENGTH_MIN ? findTimeZone(name) : undefined;
    return zone === undefined ? NaN : toUtc(localMs, zone);
  }

  private field(min: number, max: number): number {
    const value = this.digits(this.strict ? 2 : 1, 2);
    return value >= min && value <= max ? value : NaN;
  }

  private digits(countMin: number, countMax: number): number {
    let value = 0;
    let count = 0;
    for (; count < countMax && this.digit() >= 0; count++, this.at++) value = value * 10 + this.digit();
    return count < countMin ? NaN : value;
  }

  /** Negative if the next character is no digit. */
  private digit(): number {
    const digit = this.at < this.text.length ? this.text.charCodeAt(this.at) - ZERO : -1;
    return digit <= 9 ? digit : -1;
  }

  private skip(character: number): boolean {
    if (this.at === this.text.length || this.text.charCodeAt(this.at) !== character) return false;
    this.at++;
    return true;
  }
}
