import type { RankedDoc } from '#proto/internal/data.js';
import type { SortValue } from '#proto/v1/search.js';
import type { SearchSpec, SortSpec } from '#shared/engine/search/search-spec.js';
import { illegalArgument } from '#shared/errors/common.js';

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
  if (sort.length === 0) candidates.sort((a, b) => (b.doc.score ?? 0) - (a.doc.score ?? 0));
  else candidates.sort((a, b) => compareDocs(a.doc, b.doc, sort));
  return (collapse === undefined ? candidates : firstOfEachGroup(candidates)).slice(from, from + size);
}

function firstOfEachGroup(candidates: readonly Winner[]): Winner[] {
  const firsts = new Map<string | undefined, Winner>();
  for (const candidate of candidates) if (!firsts.has(candidate.doc.group)) firsts.set(candidate.doc.group, candidate);
  return [...firsts.values()];
}

function compareDocs(a: RankedDoc, b: RankedDoc, sort: readonly SortSpec[]): number {
  for (let i = 0; i < sort.length; i++) {
    const order = compareValues(a.sort[i], b.sort[i], sort[i]);
    if (order !== 0) return order;
  }
  return 0;
}

function compareValues(a: SortValue, b: SortValue, spec: SortSpec): number {
  if (isMissing(a) || isMissing(b)) {
    const missingLast = Number(isMissing(a)) - Number(isMissing(b));
    return spec.missing === '_first' ? -missingLast : missingLast;
  }
  return spec.descending ? compareAscending(b, a, spec.field) : compareAscending(a, b, spec.field);
}

function isMissing({ real, integer, text }: SortValue): boolean {
  return real === undefined && integer === undefined && text === undefined;
}

function compareAscending(a: SortValue, b: SortValue, field: string): number {
  if (a.integer !== undefined && b.integer !== undefined) return compareDecimals(a.integer, b.integer);
  if (a.term !== undefined && b.term !== undefined) return Buffer.compare(a.term, b.term);
  if (a.term !== undefined || b.term !== undefined) {
    throw illegalArgument(`Can't sort on field [${field}]; it is a number in some indices, and text in others`);
  }
  const x = a.real ?? Number(a.integer);
  const y = b.real ?? Number(b.integer);
  return x === y ? 0 : x - y;
}

/** Exact at any length, without parsing. Neither has leading zeros. */
function compareDecimals(a: string, b: string): number {
  if (a === b) return 0;
  const sign = a.startsWith('-') ? -1 : 1;
  if (a.startsWith('-') !== b.startsWith('-')) return sign;
  return sign * (a.length - b.length || (a < b ? -1 : 1));
}
