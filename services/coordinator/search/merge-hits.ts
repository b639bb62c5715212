import type { RankedDoc } from '#proto/internal/data.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { compareRanked } from '#shared/engine/sort/compare-ranked.js';

export interface Winner {
  /** The ranking that it comes from. */
  readonly source: number;
  readonly doc: RankedDoc;
}

/** The requested page of the shards' rankings. Ties go to the earlier ranking, then to the earlier place in it. */
export function mergeHits(
  rankings: readonly (readonly RankedDoc[])[],
  { sort, from, size, collapse }: Pick<SearchSpec, 'sort' | 'from' | 'size' | 'collapse'>,
): Winner[] {
  const candidates: Winner[] = [];
  rankings.forEach((ranking, source) => ranking.forEach((doc) => candidates.push({ source, doc })));
  // The sort is stable, and merges the runs that it finds.
  candidates.sort((a, b) => compareRanked(a.doc, b.doc, sort));
  return (collapse === undefined ? candidates : firstOfEachGroup(candidates)).slice(from, from + size);
}

function firstOfEachGroup(candidates: readonly Winner[]): Winner[] {
  const firsts = new Map<string | undefined, Winner>();
  for (const candidate of candidates) if (!firsts.has(candidate.doc.group)) firsts.set(candidate.doc.group, candidate);
  return [...firsts.values()];
}
