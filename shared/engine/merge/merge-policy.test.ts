import { expect, it } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { nextForcedMerge, nextMerge, nextRestingMerge } from './merge-policy.js';

const MB = 2 ** 20;
const segment = (sizeBytes, rest = {}) => ({ sizeBytes, docCount: 100, deletedDocs: 0, isMerging: false, ...rest });
const alike = (count, sizeBytes) => Array.from({ length: count }, () => segment(sizeBytes));

/** Carries out merges until `planner` has none, and returns the bytes that they wrote. */
function settle(segments, planner) {
  let written = 0;
  for (let plan = planner(segments); plan !== undefined; plan = planner(segments)) {
    const bytes = segments.slice(plan.from, plan.to).reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
    segments.splice(plan.from, plan.to - plan.from, segment(bytes));
    written += bytes;
  }
  return written;
}

it('waits for eight neighbours of a like size, and leaves a large one out', () => {
  expect(nextMerge([segment(100 * MB), ...alike(7, MB)])).toBeUndefined();
  expect(nextMerge([segment(100 * MB), ...alike(8, MB)])).toEqual({ from: 1, to: 9 });
});

it('reaches across no segment that is merging', () => {
  expect(nextMerge([...alike(7, MB), segment(MB, { isMerging: true }), ...alike(7, MB)])).toBeUndefined();
});

it('makes no segment above five gigabytes', () => {
  expect(nextMerge(alike(20, 1024 * MB))).toBeUndefined();
});

it('rewrites a segment once more than a third of it is deleted', () => {
  expect(nextMerge([segment(MB, { deletedDocs: 33 }), segment(MB, { deletedDocs: 34 })])).toEqual({ from: 1, to: 2 });
});

it.each([
  ['equal', () => MB, 30],
  ['tiny', () => 2000, 30],
  ['wildly different', (random) => random.logNormal(MB / 4, 2), 40],
])('keeps few segments and rewrites little, over 1,500 refreshes of %s sizes', (_, sizeOf, segmentsMax) => {
  const random = new Random(1);
  const segments = [];
  let [added, written, countMax] = [0, 0, 0];
  for (let refresh = 0; refresh < 1500; refresh++) {
    segments.push(segment(sizeOf(random)));
    // A tiny segment costs its merge about as much as one at the floor.
    added += Math.max(MB / 4, segments.at(-1).sizeBytes);
    written += settle(segments, nextMerge);
    countMax = Math.max(countMax, segments.length);
  }
  expect(countMax).toBeLessThanOrEqual(segmentsMax);
  expect(written / added).toBeLessThan(5);
});

it('joins small segments at rest, but for one that dwarfs the others, is merging or has deletions', () => {
  expect(nextRestingMerge([segment(40 * MB), ...alike(3, 10 * MB)])).toEqual({ from: 0, to: 4 });
  expect(nextRestingMerge([segment(100 * MB), ...alike(3, 10 * MB)])).toEqual({ from: 1, to: 4 });
  expect(nextRestingMerge([segment(MB), segment(MB, { isMerging: true }), segment(MB)])).toBeUndefined();
  expect(nextRestingMerge([segment(MB, { deletedDocs: 1 }), ...alike(2, MB)])).toEqual({ from: 1, to: 3 });
  expect(nextRestingMerge(alike(2, 129 * MB))).toBeUndefined();
});

it('rewrites little even if the shard rests after each of 500 refreshes', () => {
  const segments = [];
  let written = 0;
  for (let refresh = 0; refresh < 500; refresh++) {
    segments.push(segment(MB));
    written += settle(segments, nextRestingMerge);
  }
  expect(written / (500 * MB)).toBeLessThan(8);
});

it.each([1, 2, 7, 300])('is forced down to %i segments', (countMax) => {
  const segments = alike(250, MB);
  settle(segments, (current) => nextForcedMerge(current, countMax));
  expect(segments).toHaveLength(Math.min(250, countMax));
});

it('is forced by the cheapest step, and to one segment also drops its deleted documents', () => {
  expect(nextForcedMerge([segment(9 * MB), segment(MB), segment(MB), segment(5 * MB)], 3)).toEqual({ from: 1, to: 3 });
  expect(nextForcedMerge([segment(MB, { deletedDocs: 1 })], 1)).toEqual({ from: 0, to: 1 });
});
