// Which searches are sure to reach a checkpoint within moments, whatever they ask. A script or a user's regular expression
// may never. Only what is listed here counts, so a new query is safe without a thought.
import { isObject, type Json } from '#shared/json/json.js';

const BODY_LENGTH_MAX = 2048;
const HITS_MAX = 100;

const LEAF_QUERIES = new Set([
  'exists',
  'fuzzy',
  'ids',
  'match',
  'match_all',
  'match_phrase',
  'multi_match',
  'prefix',
  'range',
  'term',
  'terms',
]);
/** Those that need no global ordinals, which are built without a break. */
const AGGREGATIONS = new Set(['avg', 'date_histogram', 'histogram', 'max', 'min', 'stats', 'sum']);
const CLAUSE_KEYS = new Set(['filter', 'must', 'must_not', 'should']);
const SCRIPTED_ANALYSIS = /pattern|script/;

const KEYS = new Map<string, (value: Json | undefined) => boolean>([
  ['query', isPlainQuery],
  ['size', isFew],
  ['from', isFew],
  ['sort', isPlainSort],
  ['aggs', arePlainAggregations],
  ['aggregations', arePlainAggregations],
  ['highlight', (value) => !JSON.stringify(value).includes('highlight_query')],
  ['search_after', () => true],
  ['track_total_hits', () => true],
  ['_source', (value) => typeof value === 'boolean' || Array.isArray(value)],
]);

/** `filter` is an alias's, and `settings` are the index's, both as JSON. */
export function isInterruptible(body: string, filter: string | undefined, settings: string): boolean {
  if (body.length + (filter?.length ?? 0) > BODY_LENGTH_MAX || SCRIPTED_ANALYSIS.test(settings)) return false;
  const search = JSON.parse(body.trim() || '{}') as Json;
  if (!isObject(search)) return false;
  for (const key in search) if (!KEYS.get(key)?.(search[key])) return false;
  return filter === undefined || isPlainQuery(JSON.parse(filter) as Json);
}

function isFew(count: Json | undefined): boolean {
  return Number(count) <= HITS_MAX;
}

function isPlainQuery(query: Json | undefined): boolean {
  if (Array.isArray(query)) return query.every(isPlainQuery);
  if (!isObject(query)) return false;
  for (const type in query) {
    const options = query[type];
    if (LEAF_QUERIES.has(type)) continue;
    if ((type !== 'bool' && type !== 'constant_score') || !isObject(options)) return false;
    for (const key in options) if (CLAUSE_KEYS.has(key) && !isPlainQuery(options[key])) return false;
  }
  return true;
}

/** Names and orders. Any other option may bring a query or a script. */
function isPlainSort(sort: Json | undefined): boolean {
  if (Array.isArray(sort)) return sort.every(isPlainSort);
  if (!isObject(sort)) return true;
  return Object.values(sort).every((how) =>
    isObject(how) ? Object.keys(how).join() === 'order' : typeof how === 'string',
  );
}

function arePlainAggregations(named: Json | undefined): boolean {
  const isPlain = ([type, options]: [string, Json | undefined]): boolean =>
    KEYS.get(type) === arePlainAggregations
      ? arePlainAggregations(options)
      : AGGREGATIONS.has(type) && isObject(options) && !('script' in options);
  return isObject(named) && Object.values(named).every((body) => isObject(body) && Object.entries(body).every(isPlain));
}
