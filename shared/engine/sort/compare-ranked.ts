// The order of hits from different shards, by their sort values as those cross the network.
import type { SortValue } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { RankedDoc } from '../search/ranking.js';
import type { SortSpec } from '../search/search-spec.js';

type Ranked = Pick<RankedDoc, 'score' | 'sort'>;

/** Negative if `a` comes first. */
export function compareRanked(a: Ranked, b: Ranked, sort: readonly SortSpec[]): number {
  if (sort.length === 0) return (b.score ?? 0) - (a.score ?? 0);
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
