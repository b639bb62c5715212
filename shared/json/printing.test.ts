// The quick ways to print, against the plain ones.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { encodeDouble, encodeFloat, encodeNumber, shortestFloat } from './float.js';
import { quote } from './quote.js';

const holds = (values, check) => fc.assert(fc.property(values, check), { seed: 1, numRuns: 5000 });

it('prints a float', () => {
  const scores = fc.integer({ min: 1, max: 2e9 }).map((n) => n / 10 ** (n % 10));
  holds(
    fc.oneof(fc.float(), scores),
    (value) => void expect(encodeFloat(value)).toBe(encodeDouble(shortestFloat(value))),
  );
});

it('prints a number', () => {
  const nearBillions = fc.integer({ min: 1, max: 9e6 }).map((n) => n * 1e9 - (n % 2));
  holds(fc.oneof(fc.double(), fc.maxSafeInteger(), nearBillions), (value) => encodeNumber(value) === String(value));
});

it('quotes a text', () => {
  holds(
    fc.oneof(fc.string({ unit: 'binary-ascii' }), fc.string({ unit: 'binary' })),
    (text) => quote(text) === JSON.stringify(text),
  );
});
