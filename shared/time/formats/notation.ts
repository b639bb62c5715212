import type { TimeZone } from '../time-zone.js';

/** One way to write a time. */
export interface Notation {
  /**
   * Milliseconds since 1970, or NaN if the text is not in this notation. A missing month or day is the first. A missing
   * hour, minute, second or fraction is the first too, or with `roundUp` the last.
   */
  parse(text: string, zone: TimeZone, roundUp: boolean): number;
  /** The nanoseconds that `parse` drops from a text that it reads. Unset if the notation has none. */
  nanosOf?(text: string): number;
  /** `nanos` are those beyond the millisecond. */
  format(timeMs: number, zone: TimeZone, nanos?: number): string;
}

const NANO_DIGITS = 6;

/** Reads the digits that follow the milliseconds. */
export function readNanos(digits = ''): number {
  return Number(digits.slice(0, NANO_DIGITS).padEnd(NANO_DIGITS, '0'));
}

/** The digits that follow the milliseconds, without trailing zeros. */
export function writeNanos(nanos: number): string {
  return String(nanos).padStart(NANO_DIGITS, '0').replace(/0+$/, '');
}
