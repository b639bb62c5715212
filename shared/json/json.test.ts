import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeDouble, encodeFloat, shortestFloat } from './float.js';
import { ExactNumber } from './json.js';
import { ObjectReader } from './object-reader.js';
import { JSON_DEPTH_MAX, parseExact, parseJson } from './parse.js';
import { stringify } from './stringify.js';

const seeded = { seed: 1, numRuns: 500 };

describe('parsing', () => {
  it('keeps only long integers exact by default', () => {
    expect(parseJson('[1.0, 9007199254740993, 1e20]')).toEqual([1, new ExactNumber('9007199254740993'), 1e20]);
  });

  it('keeps the spelling of any number when asked to', () => {
    const spelling = fc.stringMatching(/^-?(0|[1-9]\d{0,20})(\.0{0,8}\d{1,20})?([eE][-+]?\d{1,3})?$/);
    const holds = (number, space) => {
      expect(stringify(parseExact(number + space))).toBe(number);
      expect(stringify(parseExact(`{"a":[${number}${space}]}`))).toBe(`{"a":[${number}]}`);
    };
    fc.assert(fc.property(spelling, fc.constantFrom('', ' \r\n'), holds), { ...seeded, numRuns: 3000 });
  });

  it('reads and writes all else as JSON does', () => {
    const holds = (value, indent) => {
      const text = JSON.stringify([value, 'exact'], undefined, indent).replace(/"exact"(\s*\])$/, '1.0$1');
      expect(stringify(parseExact(text), indent)).toBe(text);
    };
    fc.assert(fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(0, 2), holds), seeded);
  });

  it.each(['__proto__', 'isLosslessNumber', 'toJSON'])('takes %s for a key like any other', (key) => {
    const text = `{"a":{"${key}":{"b":1.50}}}`;
    expect(stringify(parseExact(text))).toBe(text);
  });

  it.each([parseJson, parseExact])('refuses bad and overly nested text', (parse) => {
    const refusal = expect.objectContaining({ status: 400, type: 'json_parse_exception' });
    expect(() => parse('{"a":')).toThrow(refusal);
    expect(() => parse('['.repeat(JSON_DEPTH_MAX + 1) + ']'.repeat(JSON_DEPTH_MAX + 1))).toThrow(refusal);
  });
});

describe('printing', () => {
  it('writes a bigint as its digits, and leaves out what is undefined', () => {
    expect(stringify({ a: 2n ** 63n, b: undefined })).toBe('{"a":9223372036854775808}');
  });

  it('spells numbers as Java does', () => {
    expect([1, 0.001, 0.0001, 1e7, -0, Infinity].map(encodeDouble).join(' ')).toBe(
      '1.0 0.001 1.0E-4 1.0E7 -0.0 "Infinity"',
    );
    expect([1.1, 0.2876821, 3.4028235e38].map(encodeFloat).join(' ')).toBe('1.1 0.2876821 3.4028235E38');
  });

  it('shortens a float to digits that read back to it', () => {
    const readsBack = (float) => Math.fround(shortestFloat(float)) === float;
    fc.assert(fc.property(fc.float({ noNaN: true }), readsBack), seeded);
  });
});

describe('ObjectReader', () => {
  it('coerces values', () => {
    const reader = new ObjectReader('q', { size: '5', deep: 'true', tags: 'a', none: null });
    const values = [reader.integer('size'), reader.boolean('deep'), reader.strings('tags'), reader.string('none')];
    expect(values).toEqual([5, true, ['a'], undefined]);
  });

  it('refuses a key that nobody asked for', () => {
    const reader = new ObjectReader('q', { sise: 5 });
    reader.integer('size');
    expect(() => reader.finish()).toThrow('[q] unknown field [sise] did you mean [size]?');
  });
});
