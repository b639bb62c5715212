import type { TimeZone } from '../time-zone.js';

/** One way to write a time. */
export interface Notation {
  /**
   * Milliseconds since 1970, or NaN if the text is not in this notation. A missing month or day is the first. A missing
   * hour, minute, second or fraction is the first too, or with `roundUp` the last.
   */
  parse(text: string, zone: TimeZone, roundUp: boolean): number;
  format(timeMs: number, zone: TimeZone): string;
}
