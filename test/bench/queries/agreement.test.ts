import { describe, expect, it } from 'vitest';
import { disagreement } from './agreement.js';

const hit = (name, _score, sort?) => ({ _id: String(Math.random()), _score, _source: { name }, sort });
const reply = (hits, value = hits.length, aggregations?) => ({
  timed_out: false,
  _shards: { failed: 0 },
  hits: { total: { value, relation: 'eq' }, hits },
  aggregations,
});
const buckets = (...list) => reply([], 9, { top: { buckets: list } });

describe('hits', () => {
  it('agree whatever their ids, and in any order within a tie', () => {
    const ours = reply([hit('a', 3), hit('b', 2), hit('c', 2.000001), hit('d', 1)]);
    expect(disagreement(ours, reply([hit('a', 3), hit('c', 2), hit('b', 2), hit('d', 1)]))).toBeUndefined();
  });

  it('may differ in a tie only where the page cuts it off', () => {
    const [ours, theirs] = ['b', 'x'].map((name) => [hit('a', 3), hit(name, 2)]);
    expect(disagreement(reply(ours, 5), reply(theirs, 5))).toBeUndefined();
    expect(disagreement(reply(ours), reply(theirs))).toMatch(/hits\[1\].*lacks.*"b"/);
    expect(disagreement(reply(ours, 5), reply([hit('x', 3), hit('b', 2)], 5))).toMatch(/hits\[0\]/);
  });

  it('count a repeated document each time', () => {
    expect(disagreement(reply([hit('a', 1), hit('a', 1)]), reply([hit('a', 1), hit('b', 1)]))).toMatch(/hits\[1\]/);
  });

  it('differ when documents swap scores', () => {
    expect(disagreement(reply([hit('a', 2), hit('b', 1)]), reply([hit('b', 2), hit('a', 1)]))).toMatch(/hits\[0\]/);
  });

  it('differ in the fifth digit of a score, or when one has none', () => {
    expect(disagreement(reply([hit('a', 1.2345)]), reply([hit('a', 1.2346)]))).toMatch(/1.2345.*against.*1.2346/);
    expect(disagreement(reply([hit('a', 0)]), reply([hit('a', null)]))).toMatch(/hits\[0\]/);
  });

  it('differ by one millisecond in a sort value', () => {
    const sorted = (ms) => reply([hit('a', null, [ms])]);
    expect(disagreement(sorted(1735689600000), sorted(1735689600000))).toBeUndefined();
    expect(disagreement(sorted(1735689600000), sorted(1735689600001))).toMatch(/sort/);
  });

  it('differ in number, total or relation', () => {
    expect(disagreement(reply([], 5), reply([hit('a', 1)], 5))).toMatch(/number of hits/);
    expect(disagreement(reply([], 5), reply([], 6))).toBe('hits.total.value: 5 against 6');
    const atLeast = { ...reply([]), hits: { total: { value: 5, relation: 'gte' }, hits: [] } };
    expect(disagreement(reply([], 5), atLeast)).toMatch(/relation/);
  });

  it('never agree in a partial reply', () => {
    expect(disagreement({ ...reply([]), timed_out: true }, reply([]))).toMatch(/partial/);
    expect(disagreement(reply([]), { ...reply([]), _shards: { failed: 1 } })).toMatch(/partial/);
  });
});

describe('buckets', () => {
  it('allow a metric its rounding, and no more', () => {
    const average = (value) => buckets({ key: 'a', time: { value } });
    expect(disagreement(average(0.1 + 0.2), average(0.3))).toBeUndefined();
    expect(disagreement(average(0.300001), average(0.3))).toMatch('aggregations.top.buckets[0].time.value');
    expect(disagreement(average(null), average(0))).toMatch('null against 0');
  });

  it('need exact keys and counts, in order', () => {
    expect(disagreement(buckets({ key: 1735689600000 }), buckets({ key: 1735689600001 }))).toMatch(/key/);
    expect(disagreement(buckets({ key: 200 }), buckets({ key: '200' }))).toMatch(/key/);
    expect(disagreement(buckets({ key: 1 }, { key: 2 }), buckets({ key: 2 }, { key: 1 }))).toMatch(/key/);
  });

  it('differ by what either side lacks', () => {
    expect(disagreement(buckets({ key: 1 }), buckets({ key: 1 }, { key: 2 }))).toMatch(/length/);
    expect(disagreement(buckets({ key: 1 }), buckets({ key: 1, key_as_string: '1' }))).toMatch(/key_as_string/);
    expect(disagreement(reply([], 9), buckets())).toMatch(/aggregations/);
  });
});
