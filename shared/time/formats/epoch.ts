import { SECOND_MS } from '../calendar.js';
import { type Notation, readNanos, writeNanos } from './notation.js';

const EPOCH = /^(-?\d{1,19})(?:\.(\d{0,9}))?$/;

export const epochMillis: Notation = {
  // As a double, a fraction just short of 1 would round up.
  parse: (text) => (EPOCH.test(text) ? (text[0] === '-' ? Math.floor(Number(text)) : parseInt(text)) : NaN),
  nanosOf: (text) => readNanos(text.split('.')[1]),
  format: (timeMs, _zone, nanos) => (nanos ? `${timeMs}.${writeNanos(nanos)}` : String(timeMs)),
};

export const epochSeconds: Notation = {
  parse(text, _zone, roundUp) {
    const [, seconds, fraction = ''] = EPOCH.exec(text) ?? [];
    if (seconds === undefined) return NaN;
    if (fraction === '') return Number(seconds) * SECOND_MS + (roundUp ? SECOND_MS - 1 : 0);
    // Moving the point in the text is exact, and multiplying is not.
    return Math.floor(Number(`${seconds}.${text[0] === '-' ? fraction : fraction.slice(0, 3)}e3`));
  },
  nanosOf: (text) => readNanos(text.split('.')[1]?.slice(3)),
  format(timeMs, _zone, nanos) {
    const seconds = timeMs / SECOND_MS;
    return nanos ? seconds.toFixed(3) + writeNanos(nanos) : String(seconds);
  },
};
