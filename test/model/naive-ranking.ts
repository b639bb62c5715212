import { expect } from 'vitest';
import { onlyField, type Sort, type Value } from './dsl.js';
import type { NaiveMatch } from './naive-index.js';

export interface ScoredId {
  readonly id: string;
  readonly score: number;
}

/** Stable, so ties stay in the documents' order. */
export function sortedIds(matches: readonly NaiveMatch[], sort: readonly Sort[]): string[] {
  const levels = sort.map(onlyField);
  const keyed = matches.map(({ document }) => ({
    id: document.id,
    keys: levels.map(([field, { mode, missing }]) => {
      const values = document.values(field).toSorted(compare);
      return values.at(mode === 'min' ? 0 : -1) ?? missing;
    }),
  }));
  keyed.sort((a, b) => {
    const level = a.keys.findIndex((key, i) => key !== b.keys[i]);
    if (level < 0) return 0;
    const [x, y] = [a.keys[level], b.keys[level]];
    if (x === '_first' || y === '_last') return -1;
    if (x === '_last' || y === '_first') return 1;
    return levels[level][1].order === 'asc' ? compare(x, y) : compare(y, x);
  });
  return keyed.map(({ id }) => id);
}

/** Scores that agree to five digits may rank either way, so each hit is held to its own score and to its rank's. */
export function expectBestScores(hits: readonly ScoredId[], matches: readonly NaiveMatch[], size: number): void {
  const scoreOf = new Map(matches.map(({ document, score }) => [document.id, score]));
  const best = Float64Array.from(scoreOf.values()).sort().reverse().slice(0, size);
  const isClose = (actual: number, expected = NaN): boolean => Math.abs(actual - expected) <= 1e-5 * expected;
  const wrong = hits
    .map((hit, rank) => ({ ...hit, ofDocument: scoreOf.get(hit.id), ofRank: best[rank] }))
    .filter(({ score, ofDocument, ofRank }) => !isClose(score, ofDocument) || !isClose(score, ofRank));
  expect(wrong).toEqual([]);
  expect(new Set(hits.map(({ id }) => id)).size).toBe(best.length);
}

function compare(a: Value, b: Value): number {
  return Number(a > b) - Number(a < b);
}
