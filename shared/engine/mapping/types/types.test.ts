import { describe, expect, it } from 'vitest';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { RecordingSink } from '../../testing/recording-sink.js';
import { compileMapping } from '../compile.js';

const mappingOf = (definition) => compileMapping({ properties: { f: definition } });
const fieldOf = (type, parameters = {}) => mappingOf({ type, ...parameters }).field('f');
const options = { nowMs: 0 };

function index(definition, json) {
  const [mapping, sink] = [mappingOf(definition), new RecordingSink()];
  mapping.parse('1', Buffer.from(`{"f":${json}}`), sink, mapping.newAdditions());
  return sink;
}

/** Reads `[1, 2)` as bounds. */
function bounds(interval) {
  const [lower, upper] = parseExact(`[${interval.slice(1, -1)}]`).map((end) => end ?? undefined);
  return { lower, upper, includeLower: interval.startsWith('['), includeUpper: interval.endsWith(']') };
}

describe('indexing', () => {
  it.each([
    [{ type: 'keyword' }, '["A b", 1.10, 1e3, 7, true, null, ""]', ['A b', '1.10', '1e3', '7', 'true', '']],
    [{ type: 'keyword', ignore_above: 2, null_value: '-' }, '["ab", "abc", null]', ['ab', '-']],
    [{ type: 'text' }, '["Foo bar", 2.50]', ['foo', 'bar', '2.50']],
    [{ type: 'byte' }, '[127, -128, 1.9, -1.9, "12", "1e2", ""]', [127, -128, 1, -1, 12, 100]],
    [{ type: 'integer', null_value: 5 }, '[null, ""]', [5, 5]],
    [{ type: 'integer', coerce: false }, '[1.0, -0]', [1, 0]],
    [{ type: 'long' }, '[9223372036854775807, "-9223372036854775808"]', [2n ** 63n - 1n, -(2n ** 63n)]],
    [{ type: 'long' }, '[9007199254740993.7, 9.007199254740993e15]', [2n ** 53n + 1n, 2n ** 53n + 1n]],
    [{ type: 'double' }, '[0.1, "2"]', [0.1, 2]],
    [{ type: 'float' }, '0.1', [Math.fround(0.1)]],
    [{ type: 'half_float' }, '[0.1, 2049, 2051, 65519, 6e-8, 0]', [0.0999755859375, 2048, 2052, 65_504, 2 ** -24, 0]],
    [{ type: 'scaled_float', scaling_factor: 100 }, '[1.234, 1.15]', [1.23, 1.15]],
    [{ type: 'boolean' }, '[true, "false", ""]', [1, 0, 0]],
    [{ type: 'date' }, '["1970-01-02", 12345]', [86_400_000, 12_345]],
    [{ type: 'date', format: 'epoch_second', null_value: 2 }, '[1.5, null]', [1500, 2000]],
  ])('%j takes %s', (definition, json, expected) => {
    expect(index(definition, json).values('f')).toEqual(expected);
  });

  it.each([
    [{ type: 'keyword' }, '{"a":1}'],
    [{ type: 'byte' }, '128'],
    [{ type: 'integer' }, '"0x10"'],
    [{ type: 'integer' }, 'true'],
    [{ type: 'integer', coerce: false }, '"1"'],
    [{ type: 'integer', coerce: false }, '1.5'],
    [{ type: 'integer', ignore_malformed: true }, '{"a":1}'],
    [{ type: 'long' }, '9223372036854775808'],
    [{ type: 'long' }, '1e999999999'],
    [{ type: 'float' }, '1e39'],
    [{ type: 'half_float' }, '65520'],
    [{ type: 'double' }, '"NaN"'],
    [{ type: 'boolean' }, '1'],
    [{ type: 'date' }, '"now"'],
    [{ type: 'date' }, '9223372036854775807'],
    ...['1.2.3', '1.2.3.256', '01.2.3.4', '1.2.3.4.5', '1::2::3', '10.0.0.0/8'].map((ip) => [
      { type: 'ip' },
      `"${ip}"`,
    ]),
  ])('%j refuses %s', (definition, json) => {
    const message = expect.stringContaining(
      `failed to parse field [f] of type [${definition.type}] in document with id '1'`,
    );
    expect(() => index(definition, json)).toThrow(
      expect.objectContaining({ type: 'mapper_parsing_exception', message }),
    );
  });

  it('refuses a term that the dictionary cannot hold', () => {
    const refusal = {
      type: 'illegal_argument_exception',
      message: expect.stringContaining('immense term in field="f"'),
    };
    expect(() => index({ type: 'keyword' }, `"${'é'.repeat(16_384)}"`)).toThrow(expect.objectContaining(refusal));
  });

  it('records what ignore_malformed lets pass', () => {
    const sink = index({ type: 'integer', ignore_malformed: true }, '[1, "x", 2]');
    expect([sink.values('f'), sink.values('_ignored')]).toEqual([[1, 2], ['f']]);
  });

  it('leaves a gap between the values of a text', () => {
    expect(index({ type: 'text' }, '["a b", "c"]').terms('f').positions).toEqual([0, 1, 102]);
  });

  it.each([
    [{ type: 'text' }, ['f']],
    [{ type: 'long', doc_values: false }, ['f']],
    [{ type: 'long' }, []],
    [{ type: 'text', index: false }, []],
  ])('%j names itself for exists in %j', (definition, expected) => {
    expect(index(definition, '1').values('_field_names')).toEqual(expected);
  });

  it.each([
    ['long', '"9007199254740993"', '[9007199254740993]'],
    ['float', '[1.1, 2]', '[1.1,2.0]'],
    ['boolean', '"true"', '[true]'],
    ['date', '"2020"', '["2020-01-01T00:00:00.000Z"]'],
    ['ip', '["::ffff:1.2.3.4", "2001:DB8:0:0:0:0:0:1", "0.0.0.0"]', '["1.2.3.4","2001:db8::1","0.0.0.0"]'],
  ])('%s stores %s', (type, json, expected) => {
    expect(stringify(index({ type, store: true }, json).stored.get('f'))).toBe(expected);
  });
});

describe('searching', () => {
  it.each([
    ['integer', '(1, 5)', 2, 4],
    ['integer', '[1.5, 1.5]', 2, 1],
    ['integer', '(-1.5, null]', -1, Infinity],
    ['long', '(9007199254740991, 9223372036854775807)', 2n ** 53n, 2n ** 63n - 2n],
    ['float', '[0.1, 0.1]', Math.fround(0.1), Math.fround(0.1)],
    ['half_float', '[0.10, 0.10]', 0.0999755859375, 0.0999755859375],
    ['double', '(0, 1)', Number.MIN_VALUE, 1 - 2 ** -53],
    ['boolean', '(false, true]', 1, 1],
    ['date', '["1970-01-02", "1970-01-02"]', 86_400_000, 172_799_999],
    ['date', '("now/d", "now+2d/d")', 86_400_000, 172_799_999],
  ])('%s in %s', (type, interval, min, max) => {
    expect(fieldOf(type).numbers.range(bounds(interval), options)).toEqual({ min, max });
  });

  it("reads and shows dates in a request's format and zone", () => {
    const { numbers } = fieldOf('date');
    const request = { ...options, format: 'dd.MM.yyyy', timeZone: '+01:00' };
    expect(numbers.parse('02.01.1970', request)).toBe(82_800_000);
    expect(numbers.parse(2020, request)).toBe(2020);
    expect(numbers.formatter(request)(82_800_000)).toBe('02.01.1970');
  });

  it.each([
    ['#.0', 0.25, '.2'],
    ['000', 7, '007'],
    ['$#,##0.00', -1234567.891, '-$1,234,567.89'],
    ['0.#%', 0.5, '50%'],
  ])('shows a number as %s', (format, value, expected) => {
    expect(fieldOf('double').numbers.formatter({ ...options, format })(value)).toBe(expected);
  });

  it.each([
    ['192.168.17.5/20', '192.168.16.0', '192.168.31.255'],
    ['2001:db8::1/112', '2001:db8::', '2001:db8::ffff'],
  ])('takes %s for a range of addresses', (block, first, last) => {
    const { terms } = fieldOf('ip');
    const { lower, upper } = terms.exact(block);
    expect([terms.display(lower), terms.display(upper)]).toEqual([first, last]);
  });
});
