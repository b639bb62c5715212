import type { SearchRequest } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import type { Params } from '../../route.js';

/** Parameters that Elasticsearch knows. Their refusal says that they are no misspelling. */
const UNSUPPORTED_PARAMS = ['q', 'scroll', 'terminate_after', 'min_score', 'docvalue_fields', 'suggest_field', 'stats'];

/** Adds what the URL says about where to search. */
export function readSearchRequest(params: Params, body: string): SearchRequest {
  const unsupported = UNSUPPORTED_PARAMS.find((name) => params.string(name) !== undefined);
  if (unsupported !== undefined) throw unsupportedParam(unsupported);
  return {
    indices: readIndexSelector(params),
    body,
    routing: params.list('routing') ?? [],
    preference: params.string('preference'),
    allowPartialResults: params.boolean('allow_partial_search_results'),
  };
}

function unsupportedParam(name: string): Error {
  return illegalArgument(`the [${name}] parameter is not supported`);
}
