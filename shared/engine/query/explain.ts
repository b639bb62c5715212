// Questions about one document. The answers come from the matchers that searches use, so they cannot disagree with those.
import { encodeFloat } from '#shared/json/float.js';
import type { Bits, Scores } from '../kernels/kernels.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import type { Leaf } from '../segment/leaf.js';
import { NO_FLOOR } from './matchers/matcher.js';
import type { Explanation, Query } from './query.js';

/** What `write` leaves as the score of `doc`, numbered within the leaf, if it keeps the document. */
export function probe(
  { segment: { workspace } }: Leaf,
  doc: number,
  write: (window: number, hits: Bits, scores: Scores) => boolean | undefined,
): number | undefined {
  return workspace.scoped(() => {
    const [hits, scores] = [workspace.allocateBits(), workspace.allocateScores()];
    const own = doc % WINDOW_DOCS;
    workspace.kernels.clearBits(hits);
    workspace.u8[hits + (own >>> 3)] = 1 << (own & 7);
    return write(doc >>> WINDOW_SHIFT, hits, scores) ? Math.fround(workspace.f64[(scores >>> 3) + own]) : undefined;
  });
}

export function matches(query: Query, leaf: Leaf, doc: number): boolean {
  return probe(leaf, doc, (window, hits) => query.matcher(leaf)?.narrow(window, hits)) !== undefined;
}

/** Undefined if the document does not match. */
export function explain(query: Query, leaf: Leaf, doc: number): Explanation | undefined {
  const value = probe(leaf, doc, (window, hits, scores) => query.matcher(leaf)?.score(window, hits, scores, NO_FLOOR));
  if (value === undefined) return undefined;
  return { value, ...(query.explain?.(leaf, doc) ?? { description: describe(query), details: [] }) };
}

/** For those of `queries` that match. */
export function explainEach(queries: readonly Query[], leaf: Leaf, doc: number): Explanation[] {
  return queries.flatMap((query) => explain(query, leaf, doc) ?? []);
}

export function describe(query: Query): string {
  return query.describe?.() ?? 'query';
}

export function fact(value: number, description: string, details: readonly Explanation[] = []): Explanation {
  return { value, description, details };
}

export function encodeExplanation({ value, description, details }: Explanation): string {
  const parts = details.map(encodeExplanation).join();
  return `{"value":${encodeFloat(value)},"description":${JSON.stringify(description)},"details":[${parts}]}`;
}
