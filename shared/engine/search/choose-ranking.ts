import type { SortValue } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import { ExactNumber, type JsonScalar } from '#shared/json/json.js';
import type { QueryContext } from '../query/context.js';
import { scoreKey } from '../sort/plain-keys.js';
import { resolveKey } from '../sort/resolve-key.js';
import type { SortKey } from '../sort/sort-key.js';
import { groupValues } from './group-values.js';
import type { HitCounter } from './hit-counter.js';
import type { RankedDoc, Ranking } from './ranking.js';
import type { SearchSpec } from './search-spec.js';
import { TopScores } from './top-scores.js';
import { type Position, TopSorted } from './top-sorted.js';

/** Undefined if no hit is wanted. `last` is the last hit that a scroll has had from this shard. */
export function chooseRanking(
  spec: SearchSpec,
  context: QueryContext,
  counter: HitCounter,
  last: RankedDoc | undefined,
): Ranking | undefined {
  const { shard } = context;
  const keys = spec.sort.map((sort) => resolveKey(sort, context));
  const groups = spec.collapse && groupValues(shard.mapping, spec.collapse.field);
  if (spec.size === 0) return undefined;
  const wanted = spec.rescore.reduce((most, { window }) => Math.max(most, window), spec.from + spec.size);
  if (keys.length === 0 && groups === undefined) {
    return new TopScores(shard, wanted, counter, last && { doc: last.doc, score: last.score ?? 0 });
  }
  const after = last === undefined ? positionOf(spec, keys) : resumeAt(last, keys);
  const sorting = { keys: keys.length > 0 ? keys : [scoreKey(true)], tracksScores: spec.trackScores, after, groups };
  return new TopSorted(shard, wanted, counter, sorting);
}

/** It comes after every document that has the same values. */
function positionOf({ searchAfter, sort }: SearchSpec, keys: readonly SortKey[]): Position | undefined {
  const values = searchAfter?.map((value, i) => {
    try {
      return keys[i].parse(value);
    } catch (error) {
      throw illegalArgument(`Failed to parse search_after value for field [${sort[i].field}].`, asPleiadError(error));
    }
  });
  return values && { doc: Infinity, values };
}

function resumeAt({ doc, sort }: RankedDoc, keys: readonly SortKey[]): Position {
  return { doc, values: keys.map((key, i) => key.parse(asScalar(sort[i]))) };
}

function asScalar({ integer, real, text }: SortValue): JsonScalar | null {
  return integer === undefined ? (real ?? text ?? null) : new ExactNumber(integer);
}
