import { SECOND_MS } from '../calendar.js';
import type { Notation } from './notation.js';

const EPOCH = /^(-?\d{1,19})(?:\.(\d{0,9}))?$/;

export const epochMillis: Notation = {
  parse: (text) => (EPOCH.test(text) ? Math.floor(Number(text)) : NaN),
  format: (timeMs) => String(timeMs),
};

export const epochSeconds: Notation = {
  parse(text, _zone, roundUp) {
    const [, seconds, fraction = ''] = EPOCH.exec(text) ?? [];
    if (seconds === undefined) return NaN;
    if (fraction === '') return Number(seconds) * SECOND_MS + (roundUp ? SECOND_MS - 1 : 0);
    // Moving the point in the text is exact, and multiplying is not.
    return Math.floor(Number(`${seconds}.${fraction}e3`));
  },
  format: (timeMs) => String(timeMs / SECOND_MS),
};
