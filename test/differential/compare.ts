import { isObject, type Json, type JsonObject } from '#shared/json/json.js';

/** Five digits. */
const TOLERANCE = 1e-5;

/** Aggregations whose values are estimates, by the name that the cases give them, and how far those may be apart. */
const APPROXIMATE = new Map([
  ['median_absolute_deviation', Infinity],
  ['percentiles', 2e-3],
  ['percentile_ranks', 2e-3],
]);

interface Hit extends JsonObject {
  readonly _id: string;
  readonly _score: number | null;
  readonly sort?: Json[];
}

export interface Reply {
  readonly _shards: { readonly failed: number };
  readonly hits: { readonly total: { readonly value: number }; readonly hits: Hit[] };
  readonly aggregations?: JsonObject;
}

/** The first difference between Pleiad's reply and the peer's, if there is one. */
export function differenceOf(ours: Reply, theirs: Reply): string | undefined {
  return (
    compare('total', ours.hits.total.value, theirs.hits.total.value) ??
    compare('scores', ours.hits.hits.map(rankOf), theirs.hits.hits.map(rankOf)) ??
    compare('hits', settledIds(ours), settledIds(theirs)) ??
    compare('aggregations', ours.aggregations, theirs.aggregations)
  );
}

function rankOf({ sort, _score }: Hit): Json {
  return sort ?? _score;
}

/** Which of the hits that tie for the last place get in depends on the order of documents, which merges change. */
function settledIds({ hits: { hits, total } }: Reply): string[] {
  const last = hits.length < total.value && hits[0].sort === undefined ? hits[hits.length - 1]._score : null;
  const isSettled = ({ _score }: Hit): boolean => last === null || (_score ?? 0) > last * (1 + 10 * TOLERANCE);
  return hits
    .filter(isSettled)
    .map(({ _id }) => _id)
    .sort();
}

function compare(
  path: string,
  ours: Json | undefined,
  theirs: Json | undefined,
  tolerance = TOLERANCE,
): string | undefined {
  if (/significant_(terms|text)\.buckets$/.test(path)) [ours, theirs].forEach(sortByKey);
  if (Array.isArray(ours) && Array.isArray(theirs) && ours.length === theirs.length) {
    return firstOf(ours.keys(), (i) => compare(`${path}[${i}]`, ours[i], theirs[i], tolerance));
  }
  if (isObject(ours) && isObject(theirs)) {
    const keys = new Set([...Object.keys(ours), ...Object.keys(theirs)]);
    // The peer sometimes adds an empty one that nobody asked for.
    keys.delete('meta');
    // Where nothing matches, it leaves some shards out of the background, and others on the next try.
    if (theirs.doc_count === 0) keys.delete('bg_count');
    return firstOf(keys, (key) => compare(`${path}.${key}`, ours[key], theirs[key], APPROXIMATE.get(key) ?? tolerance));
  }
  const isNear = typeof ours === 'number' && typeof theirs === 'number' && areNear(ours, theirs, tolerance);
  return ours === theirs || isNear
    ? undefined
    : `${path}: ${JSON.stringify(ours)?.slice(0, 150)}, but the peer has ${JSON.stringify(theirs)?.slice(0, 150)}`;
}

/** For buckets whose order is by a score, which is compared too, and open where scores tie. */
function sortByKey(buckets: Json | undefined): void {
  const keyOf = (bucket: Json): string => String((bucket as JsonObject).key);
  if (Array.isArray(buckets)) buckets.sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

/** Counts, keys and dates are whole, and must be equal. */
function areNear(a: number, b: number, tolerance: number): boolean {
  if (tolerance === TOLERANCE && Number.isSafeInteger(a) && Number.isSafeInteger(b)) return false;
  return Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b), 1e-4);
}

function firstOf<Key>(keys: Iterable<Key>, find: (key: Key) => string | undefined): string | undefined {
  for (const key of keys) {
    const found = find(key);
    if (found !== undefined) return found;
  }
  return undefined;
}
