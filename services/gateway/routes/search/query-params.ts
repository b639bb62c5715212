import { parsingError } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { decodeObject } from '../../http/body.js';
import type { Params, RestRequest } from '../../route.js';

/** `?q=` and its options, as a query. */
export function readQueryParams(params: Params): Json | undefined {
  const query = params.string('q');
  if (query === undefined) return undefined;
  return {
    query_string: {
      query,
      default_field: params.string('df'),
      default_operator: params.string('default_operator'),
      analyzer: params.string('analyzer'),
      analyze_wildcard: params.boolean('analyze_wildcard'),
      lenient: params.boolean('lenient'),
    },
  };
}

/** For a request whose body may hold a query and nothing else. */
export function readSoleQuery(request: RestRequest): Json | undefined {
  const { query, ...rest } = decodeObject(request.bytes(), parseExact) ?? {};
  const [other] = Object.keys(rest);
  if (other !== undefined) throw parsingError(`request does not support [${other}]`);
  return readQueryParams(request.params) ?? query;
}
