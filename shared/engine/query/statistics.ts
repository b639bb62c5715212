import type { FieldStatistics } from './bm25.js';

/** Stands between a shard's own statistics and the scores that are made from them. */
export interface Statistics {
  docFrequency(field: string, term: Uint8Array, own: number): number;
  ofField(field: string, own: FieldStatistics): FieldStatistics;
}

/** What one search scores by, in one shard or summed over many. */
export interface ScoringTotals {
  /** By field and term. */
  readonly docFrequencies: Map<string, number>;
  /** By field. */
  readonly docCounts: Map<string, number>;
  readonly totalFrequencies: Map<string, number>;
}

export function noTotals(): ScoringTotals {
  return { docFrequencies: new Map(), docCounts: new Map(), totalFrequencies: new Map() };
}

export function sumTotals(parts: readonly ScoringTotals[]): ScoringTotals {
  const sum = noTotals();
  for (const part of parts) {
    for (const kind of ['docFrequencies', 'docCounts', 'totalFrequencies'] as const) {
      for (const [key, count] of part[kind]) sum[kind].set(key, (sum[kind].get(key) ?? 0) + count);
    }
  }
  return sum;
}

/** Leaves the shard's statistics as they are, and notes in `totals` those that are asked for. */
export function recordingInto(totals: ScoringTotals): Statistics {
  return {
    docFrequency(field, term, own) {
      if (own > 0) totals.docFrequencies.set(keyOf(field, term), own);
      return own;
    },
    ofField(field, own) {
      totals.docCounts.set(field, own.docCount);
      totals.totalFrequencies.set(field, own.totalFrequency);
      return own;
    },
  };
}

/** The shard may have grown since the totals were taken, so its own figures hold where they are the larger. */
export function takenFrom(totals: ScoringTotals): Statistics {
  return {
    docFrequency: (field, term, own) => Math.max(own, totals.docFrequencies.get(keyOf(field, term)) ?? 0),
    ofField(field, own) {
      const docCount = totals.docCounts.get(field) ?? 0;
      return docCount < own.docCount ? own : { docCount, totalFrequency: totals.totalFrequencies.get(field) ?? 0 };
    },
  };
}

function keyOf(field: string, term: Uint8Array): string {
  return `${Buffer.from(term).toString('base64')} ${field}`;
}
