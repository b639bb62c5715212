import { describe, expect, it } from 'vitest';
import { filterPaths, filterSource } from './path-filter.js';

describe('filterSource', () => {
  const source = Buffer.from('{"a":{"b":1.50,"c":[{"d":1},{"e":2}]},"a.x":3,"f":[],"g":null}');

  it.each([
    [['a.b'], [], '{"a":{"b":1.50}}'],
    [['a'], ['a.c'], '{"a":{"b":1.50},"a.x":3}'],
    [['*.d'], [], '{"a":{"c":[{"d":1}]}}'],
    [['f', 'g'], [], '{"f":[],"g":null}'],
    [[], ['a*'], '{"f":[],"g":null}'],
    [['nothing'], [], '{}'],
  ])('includes %j and excludes %j', (includes, excludes, expected) => {
    expect(filterSource(source, includes, excludes).toString()).toBe(expected);
  });

  it('leaves the bytes alone without patterns', () => {
    expect(filterSource(source, [], [])).toBe(source);
  });
});

describe('filterPaths', () => {
  const reply = { took: 1, hits: { total: 2, hits: [{ _id: 'a', _source: { 'x.y': 1 } }, { _id: 'b' }] } };

  it.each([
    [['took'], { took: 1 }],
    [['hits.hits._id'], { hits: { hits: [{ _id: 'a' }, { _id: 'b' }] } }],
    [['*.tot*'], { hits: { total: 2 } }],
    [['*._id'], {}],
    [['**.x\\.y'], { hits: { hits: [{ _source: { 'x.y': 1 } }] } }],
    [['-hits'], { took: 1 }],
    [['hits', '-hits.hits'], { hits: { total: 2 } }],
  ])('applies %j', (patterns, expected) => {
    expect(filterPaths(reply, patterns)).toEqual(expected);
  });
});
