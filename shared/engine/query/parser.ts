// The two forms that queries take in the DSL. Both read the options common to all, and refuse any that is left over.
import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { QueryContext } from './context.js';
import type { Query } from './query.js';

export interface Scope {
  readonly context: QueryContext;
  /** The product of this query's boost and those of the queries around it. */
  readonly boost: number;
  /** Parses a query within this one. It inherits the boost unless it is given another. */
  parse(json: Json, boost?: number): Query;
}

export type QueryParser = (type: string, body: Json, scope: Scope) => Query;

/** The scope of a part of a query that has a boost of its own. */
export function boosted(scope: Scope, factor: number): Scope {
  if (factor === 1) return scope;
  const boost = Math.fround(scope.boost * Math.fround(factor));
  return { ...scope, boost, parse: (json, inner = boost) => scope.parse(json, inner) };
}

/** For `{"type": {options}}`. */
export function objectQuery(build: (options: ObjectReader, scope: Scope) => Query): QueryParser {
  return (type, body, outer) => {
    const options = new ObjectReader(type, body);
    const own = options.number('boost') ?? 1;
    if (own < 0) throw illegalArgument(`negative [boost] are not allowed in [${type}]`);
    const name = options.string('_name');
    const query = build(options, boosted(outer, own));
    options.finish();
    if (name !== undefined) (outer.context.named ??= new Map()).set(name, query);
    return query;
  };
}

/** For `{"type": {"field": {options}}}`, where `{"field": value}` is short for the option `shortKey`. */
export function fieldQuery(
  shortKey: string | undefined,
  build: (field: string, options: ObjectReader, scope: Scope) => Query,
): QueryParser {
  return (type, body, scope) => {
    if (!isObject(body)) throw parsingError(`[${type}] query malformed, no start_object after query name`);
    const [field, other] = Object.keys(body);
    if (field === undefined || field === '') throw parsingError(`[${type}] requires a field`);
    if (other !== undefined) {
      throw parsingError(`[${type}] query doesn't support multiple fields, found [${field}] and [${other}]`);
    }
    const given = body[field] ?? null;
    const options = isObject(given) || shortKey === undefined ? given : { [shortKey]: given };
    return objectQuery((reader, inner) => build(field, reader, inner))(type, options, scope);
  };
}
