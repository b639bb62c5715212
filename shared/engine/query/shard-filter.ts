import { booleanQuery } from './compound/bool.js';
import type { QueryContext } from './context.js';
import type { Query } from './query.js';
import { parseQuery } from './registry.js';

/** The matches of `query` that the shard's filter lets through, with the same scores. */
export function withinFilter(query: Query, context: QueryContext): Query {
  const { filter } = context.shard;
  if (filter === undefined) return query;
  return booleanQuery({ must: [query], filter: [context.unnoted(() => parseQuery(filter, context))] });
}
