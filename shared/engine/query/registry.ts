import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import { isObject, type Json } from '#shared/json/json.js';
import { bool } from './compound/bool.js';
import { constantScore } from './compound/constant-score.js';
import { matchAll, matchNone } from './compound/match-all.js';
import type { QueryContext } from './context.js';
import { matchPhrase } from './full-text/match-phrase.js';
import { match } from './full-text/match.js';
import type { QueryParser, Scope } from './parser.js';
import { everything, type Query } from './query.js';
import { exists } from './term-level/exists.js';
import { ids } from './term-level/ids.js';
import { prefix } from './term-level/prefix.js';
import { range } from './term-level/range.js';
import { term } from './term-level/term.js';
import { terms } from './term-level/terms.js';

export const queryParsers = new Map<string, QueryParser>([
  ['bool', bool],
  ['constant_score', constantScore],
  ['exists', exists],
  ['ids', ids],
  ['match', match],
  ['match_all', matchAll],
  ['match_none', matchNone],
  ['match_phrase', matchPhrase],
  ['prefix', prefix],
  ['range', range],
  ['term', term],
  ['terms', terms],
]);

const DEPTH_MAX = 30;

/** No query at all matches everything. */
export function parseQuery(json: Json | undefined, context: QueryContext): Query {
  try {
    return json === undefined ? everything(1) : parseAt(0, json, context, 1);
  } catch (error) {
    if (!hasType(error, 'illegal_argument_exception', 'number_format_exception')) throw error;
    throw context.error(`failed to create query: ${error.message}`, error);
  }
}

function parseAt(depth: number, json: Json, context: QueryContext, boost: number): Query {
  if (depth > DEPTH_MAX) throw illegalArgument(`queries are nested deeper than [${DEPTH_MAX}]`);
  if (!isObject(json)) throw parsingError('[_na] query malformed, must start with start_object');
  const [type, other] = Object.keys(json);
  if (type === undefined) throw parsingError('query malformed, empty clause found');
  const parser = queryParsers.get(type);
  if (parser === undefined) throw parsingError(`unknown query [${type}]`);
  if (other !== undefined) throw parsingError(`[${type}] malformed query, expected [END_OBJECT] but found [${other}]`);
  const scope: Scope = { context, boost, parse: (inner, its = boost) => parseAt(depth + 1, inner, context, its) };
  return parser(type, json[type] ?? null, scope);
}
