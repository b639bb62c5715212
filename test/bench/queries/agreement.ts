import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json } from '#shared/json/json.js';

export interface Hit {
  readonly _score: number | null;
  readonly _source: Json;
  readonly sort?: Json[];
  readonly highlight?: Json;
}

export interface SearchReply {
  readonly timed_out: boolean;
  readonly _shards: { readonly failed: number };
  readonly hits: { readonly total: { readonly value: number; readonly relation: string }; readonly hits: Hit[] };
  readonly aggregations?: Json;
}

/** Five significant digits. */
const SCORE_TOLERANCE = 1e-5;
/** Sums of the same floats differ only by the order of addition. */
const METRIC_TOLERANCE = 1e-9;

/** The first way in which two replies to one search differ, or nothing if they agree. */
export function disagreement(ours: SearchReply, theirs: SearchReply): string | undefined {
  if (isPartial(ours) || isPartial(theirs)) return 'a reply is partial: it timed out, or a shard failed';
  return (
    valueDifference('hits.total', ours.hits.total, theirs.hits.total) ??
    rankDifference(ours.hits.hits, theirs.hits.hits) ??
    documentDifference(ours, theirs) ??
    valueDifference('aggregations', ours.aggregations, theirs.aggregations)
  );
}

function isPartial(reply: SearchReply): boolean {
  return reply.timed_out || reply._shards.failed > 0;
}

function rankDifference(ours: Hit[], theirs: Hit[]): string | undefined {
  if (ours.length !== theirs.length) return describe('number of hits', ours.length, theirs.length);
  const at = ours.findIndex((hit, position) => !isTie(hit, theirs[position]));
  if (at < 0) return undefined;
  const rank = ({ _score, sort }: Hit): object => ({ _score, sort });
  return describe(`hits[${at}]`, rank(ours[at]), rank(theirs[at]));
}

/**
 * Documents are known by their source, since each server makes up its own ids. Ties come in any order, and where the
 * page ends within a tie, each server may show other members of it.
 */
function documentDifference(ours: SearchReply, theirs: SearchReply): string | undefined {
  const { hits, total } = ours.hits;
  const isCutOff = (hit: Hit): boolean => total.value > hits.length && isTie(hit, hits[hits.length - 1]);
  const unmatched = [...theirs.hits.hits];
  for (const [position, hit] of hits.entries()) {
    const twin = unmatched.findIndex((other) => isTie(hit, other) && isDeepStrictEqual(hit._source, other._source));
    if (twin < 0 && isCutOff(hit)) continue;
    if (twin < 0) return `hits[${position}]: the other reply lacks ${JSON.stringify(hit._source)}`;
    const [other] = unmatched.splice(twin, 1);
    const difference = valueDifference(`hits[${position}].highlight`, markedWords(hit), markedWords(other));
    if (difference) return difference;
  }
  return undefined;
}

/** Not the fragments, which now and then start elsewhere. */
function markedWords({ highlight = {} }: Hit): string[] {
  return [...new Set(JSON.stringify(highlight).match(/<em>.*?<\/em>/g))].sort();
}

function isTie(a: Hit, b: Hit): boolean {
  if (!isDeepStrictEqual(a.sort, b.sort)) return false;
  if (a._score === null || b._score === null) return a._score === b._score;
  return isClose(a._score, b._score, SCORE_TOLERANCE);
}

function valueDifference(path: string, ours: Json | undefined, theirs: Json | undefined): string | undefined {
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    if (ours.length !== theirs.length) return describe(`length of ${path}`, ours.length, theirs.length);
    return ours.map((item, at) => valueDifference(`${path}[${at}]`, item, theirs[at])).find(Boolean);
  }
  if (isObject(ours) && isObject(theirs)) {
    const keys = Object.keys({ ...ours, ...theirs });
    return keys.map((key) => valueDifference(`${path}.${key}`, ours[key], theirs[key])).find(Boolean);
  }
  return isSameScalar(ours, theirs) ? undefined : describe(path, ours, theirs);
}

/** Counts, keys and sums of integers must be exact. */
function isSameScalar(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== 'number' || typeof b !== 'number') return a === b;
  return Number.isInteger(a) && Number.isInteger(b) ? a === b : isClose(a, b, METRIC_TOLERANCE);
}

function isClose(a: number, b: number, tolerance: number): boolean {
  return Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b));
}

function describe(what: string, ours: unknown, theirs: unknown): string {
  return `${what}: ${JSON.stringify(ours)} against ${JSON.stringify(theirs)}`;
}
