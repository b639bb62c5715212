import { parseJson } from '#shared/json/parse.js';
import { objectQuery } from '../parser.js';

/** A query as JSON in base64. */
export const wrapper = objectQuery((options, scope) => {
  const encoded = options.string('query') ?? options.missing('query');
  return scope.parse(parseJson(Buffer.from(encoded, 'base64').toString()));
});
