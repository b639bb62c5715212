import { describe, expect, test } from 'vitest';
import { MemoryIndex } from '../../testing/memory-index.js';
import { aggregate } from '../testing/aggregate.js';
import { hashBytes, hashNumber, HIGH_SEED, LOW_SEED } from './sketches/hash.js';
import { HyperLogLog, precisionFor } from './sketches/hyperloglog.js';
import { tDigest } from './sketches/t-digest.js';

const mapping = { properties: { n: { type: 'long' }, w: { type: 'double' }, tag: { type: 'keyword' } } };
const shards = [
  new MemoryIndex(mapping).addSegment([{ n: [1, 51], w: 2, tag: ['a', 'b'] }, { tag: 'b' }]),
  new MemoryIndex(mapping).addSegment([{ n: 101, w: 1, tag: 'b' }]).addSegment([{ n: 151, tag: 'c' }]),
];
const ask = (definition) => JSON.parse(aggregate(shards, { a: definition })).a;

test.each([
  [{ cardinality: { field: 'tag' } }, { value: 3 }],
  [{ cardinality: { field: 'n', missing: 1 } }, { value: 4 }],
  [{ cardinality: { script: "doc['tag'].size()" } }, { value: 2 }],
  [{ sum: { field: 'n', script: '_value * 2', missing: 0.5 } }, { value: 608.5 }],
  [{ percentiles: { field: 'n', percents: [50, 0, 100] } }, { values: { '0.0': 1, '50.0': 101, '100.0': 151 } }],
  [{ percentiles: { field: 'n', percents: [50], hdr: {} } }, { values: { '50.0': 51.0302734375 } }],
  [{ percentiles: { field: 'none', percents: [50], keyed: false } }, { values: [{ key: 50, value: null }] }],
  [{ percentile_ranks: { field: 'n', values: [0, 51, 60] } }, { values: { '0.0': 0, '51.0': 37.5, '60.0': 50 } }],
  [{ median_absolute_deviation: { field: 'n' } }, { value: 50 }],
  [{ weighted_avg: { value: { field: 'n' }, weight: { field: 'w' } } }, { value: 41 }],
  [{ extended_stats: { field: 'w', sigma: 1 } }, { variance: 0.25, std_deviation_bounds: { upper: 2, lower: 1 } }],
])('%j', (definition, expected) => {
  expect(ask(definition)).toMatchObject(expected);
});

test.each([
  [{ weighted_avg: { value: { field: 'w' }, weight: { field: 'n' } } }, 'more than one weight'],
  [{ percentiles: { script: '-1', hdr: {} } }, 'takes no negative value'],
  [{ percentiles: { field: 'n', percents: [101] } }, 'percent must be in [0,100]'],
  [{ sum: { script: "'one'" } }, 'Unsupported script value [one]'],
])('%j is refused', (definition, reason) => {
  expect(() => ask(definition)).toThrow(reason);
});

describe.each([
  ['numbers', (i, seed) => hashNumber(i, 0, seed)],
  ['terms', (i, seed) => hashBytes(Buffer.from(`user-${i}`), seed)],
])('distinct %s, on two shards that overlap,', (_, hash) => {
  const estimate = (count) => {
    const [joined, ...parts] = [0, 1, 2].map(() => new HyperLogLog(precisionFor(3000)));
    for (let i = 0; i < count; i++) {
      const [high, low] = [hash(i, HIGH_SEED), hash(i, LOW_SEED)];
      if (i % 3 !== 0) parts[0].add(high, low);
      if (i % 3 !== 1) parts[1].add(high, low);
    }
    for (const part of parts) joined.merge(part.partial());
    return joined.count();
  };

  test('are exact up to the threshold', () => expect(estimate(3000)).toBe(3000));

  test.each([4000, 40_000, 200_000])('are close at %i', (count) => {
    expect(Math.abs(estimate(count) / count - 1)).toBeLessThan(0.025);
  });
});

test.each([
  ['ascending', (i) => i],
  ['shuffled', (i) => (i * 7919) % 100_000],
])('a t-digest of %s values is small, and closest at the tails', (_, rankAt) => {
  const method = tDigest(100);
  const sketch = method.sketch(() => {});
  for (let i = 0; i < 100_000; i++) sketch.add(rankAt(i) ** 2);
  expect(sketch.partial()[0].length).toBeLessThan(2000);
  const distribution = method.join([sketch.partial()]);
  for (const share of [0.001, 0.05, 0.5, 0.99, 0.9999]) {
    const error = Math.abs(Math.sqrt(distribution.quantile(share)) / 100_000 - share);
    expect(error).toBeLessThan(0.01 * share * (1 - share) + 2e-5);
  }
});
