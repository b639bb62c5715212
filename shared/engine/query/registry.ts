import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { hasType, PleiadError } from '#shared/errors/error.js';
import { isObject, type Json } from '#shared/json/json.js';
import { moreLikeThis } from '../term-vectors/more-like-this.js';
import { knn } from '../vectors/knn-query.js';
import { bool } from './compound/bool.js';
import { boosting } from './compound/boosting.js';
import { constantScore } from './compound/constant-score.js';
import { disMax } from './compound/dis-max.js';
import { matchAll, matchNone } from './compound/match-all.js';
import { wrapper } from './compound/wrapper.js';
import type { QueryContext } from './context.js';
import { distanceFeature } from './features/distance-feature.js';
import { rankFeature } from './features/rank-feature.js';
import { match, matchBoolPrefix, matchPhrase, matchPhrasePrefix } from './full-text/match.js';
import { multiMatch } from './full-text/multi-match.js';
import { geoBoundingBox } from './geo/geo-bounding-box.js';
import { geoDistance } from './geo/geo-distance.js';
import { geoPolygon } from './geo/geo-polygon.js';
import { intervals } from './intervals/intervals.js';
import type { QueryParser, Scope } from './parser.js';
import { queryString } from './query-string/query-string.js';
import { simpleQueryString } from './query-string/simple-query-string.js';
import { everything, type Query } from './query.js';
import { functionScore } from './scoring/function-score.js';
import { scriptScore } from './scoring/script-score.js';
import { script } from './scoring/script.js';
import * as spans from './spans/spans.js';
import { exists } from './term-level/exists.js';
import { fuzzy } from './term-level/fuzzy.js';
import { ids } from './term-level/ids.js';
import { regexp, wildcard } from './term-level/patterns.js';
import { prefix } from './term-level/prefix.js';
import { range } from './term-level/range.js';
import { term } from './term-level/term.js';
import { terms } from './term-level/terms.js';
import { termsSet } from './term-level/terms-set.js';
import { hasChild } from './relations/has-child.js';
import { hasParent } from './relations/has-parent.js';
import { nested } from './relations/nested.js';
import { parentId } from './relations/parent-id.js';

export const queryParsers = new Map<string, QueryParser>([
  ['bool', bool],
  ['boosting', boosting],
  ['constant_score', constantScore],
  ['dis_max', disMax],
  ['distance_feature', distanceFeature],
  ['exists', exists],
  ['function_score', functionScore],
  ['field_masking_span', spans.fieldMaskingSpan],
  ['fuzzy', fuzzy],
  ['geo_bounding_box', geoBoundingBox],
  ['geo_distance', geoDistance],
  ['geo_polygon', geoPolygon],
  ['has_child', hasChild],
  ['has_parent', hasParent],
  ['ids', ids],
  ['knn', knn],
  ['intervals', intervals],
  ['match', match],
  ['match_all', matchAll],
  ['match_bool_prefix', matchBoolPrefix],
  ['match_none', matchNone],
  ['match_phrase', matchPhrase],
  ['match_phrase_prefix', matchPhrasePrefix],
  ['more_like_this', moreLikeThis],
  ['multi_match', multiMatch],
  ['nested', nested],
  ['parent_id', parentId],
  ['prefix', prefix],
  ['query_string', queryString],
  ['range', range],
  ['rank_feature', rankFeature],
  ['regexp', regexp],
  ['script', script],
  ['script_score', scriptScore],
  ['simple_query_string', simpleQueryString],
  ['span_containing', spans.spanContaining],
  ['span_first', spans.spanFirst],
  ['span_multi', spans.spanMulti],
  ['span_near', spans.spanNear],
  ['span_not', spans.spanNot],
  ['span_or', spans.spanOr],
  ['span_term', spans.spanTerm],
  ['span_within', spans.spanWithin],
  ['term', term],
  ['terms', terms],
  ['terms_set', termsSet],
  ['wildcard', wildcard],
  ['wrapper', wrapper],
]);

const DEPTH_MAX = 30;
const QUERIES_MAX = 65_536;

/** No query at all matches everything. */
export function parseQuery(json: Json | undefined, context: QueryContext): Query {
  try {
    return json === undefined ? everything(1) : parseAt(0, json, context, 1, { queries: 0 });
  } catch (error) {
    if (!hasType(error, 'illegal_argument_exception', 'number_format_exception', 'script_exception')) throw error;
    throw context.error(`failed to create query: ${error.message}`, error);
  }
}

function parseAt(depth: number, json: Json, context: QueryContext, boost: number, seen: { queries: number }): Query {
  if (++seen.queries > QUERIES_MAX)
    throw new PleiadError(400, 'too_many_clauses', `a query holds at most [${QUERIES_MAX}] clauses in all`);
  if (depth > DEPTH_MAX) throw illegalArgument(`queries are nested deeper than [${DEPTH_MAX}]`);
  if (!isObject(json)) throw parsingError('[_na] query malformed, must start with start_object');
  const [type, other] = Object.keys(json);
  if (type === undefined) throw parsingError('query malformed, empty clause found');
  const parser = queryParsers.get(type);
  if (parser === undefined) throw parsingError(`unknown query [${type}]`);
  if (other !== undefined) throw parsingError(`[${type}] malformed query, expected [END_OBJECT] but found [${other}]`);
  const scope: Scope = { context, boost, parse: (inner, its = boost) => parseAt(depth + 1, inner, context, its, seen) };
  const body = json[type] ?? null;
  return context.shard.profiler?.query(type, () => parser(type, body, scope)) ?? parser(type, body, scope);
}
