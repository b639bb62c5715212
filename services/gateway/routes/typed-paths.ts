// The paths of Elasticsearch 5 and 6, which name a mapping type after the index. Each leads to today's route.
import { ANY_TYPE } from '#shared/cluster/mapping-types.js';
import { warnOfTypes } from '../dialect/mapping-types.js';
import type { Method, Route } from '../route.js';
import { bulk } from './documents/bulk.js';
import { createDocument } from './documents/create.js';
import { deleteDocument } from './documents/delete.js';
import { getDocument } from './documents/get.js';
import { getSource } from './documents/get-source.js';
import { indexDocument } from './documents/index-document.js';
import { multiGet } from './documents/mget.js';
import { multiTermVectors, termVectors } from './documents/term-vectors.js';
import { updateDocument } from './documents/update.js';
import { getMapping, putMapping } from './indices/mapping.js';
import { deleteByQuery, updateByQuery } from './reindex/by-query.js';
import { searchTemplate } from './scripts/search-templates.js';
import { count } from './search/count.js';
import { explain } from './search/explain.js';
import { multiSearch } from './search/multi-search.js';
import { search } from './search/search.js';
import { validateQuery } from './search/validate-query.js';

const READS: Method[] = ['GET', 'POST'];
const WRITES: Method[] = ['PUT', 'POST'];

export const typedRoutes: readonly Route[] = [
  typed(indexDocument, WRITES, '/:index/:type/:id'),
  typed(indexDocument, ['POST'], '/:index/:type'),
  typed(getDocument, ['GET', 'HEAD'], '/:index/:type/:id'),
  typed(deleteDocument, ['DELETE'], '/:index/:type/:id'),
  typed(createDocument, WRITES, '/:index/:type/:id/_create'),
  typed(updateDocument, ['POST'], '/:index/:type/:id/_update'),
  typed(getSource, ['GET', 'HEAD'], '/:index/:type/:id/_source'),
  typed(explain, READS, '/:index/:type/:id/_explain'),
  typed(termVectors, READS, '/:index/:type/:id/_termvectors'),
  typed(searchTemplate, READS, '/:index/:type/_search/template'),
  typed(validateQuery, READS, '/:index/:type/_validate/query'),
  typed(getMapping, ['GET'], '/:index/_mapping/:type'),
  typed(putMapping, WRITES, '/:index/_mapping/:type'),
  ...typedApi(getMapping, ['GET'], '_mapping'),
  ...typedApi(putMapping, WRITES, '_mapping'),
  ...typedApi(bulk, WRITES, '_bulk'),
  ...typedApi(multiGet, READS, '_mget'),
  ...typedApi(multiTermVectors, READS, '_mtermvectors'),
  ...typedApi(search, READS, '_search'),
  ...typedApi(multiSearch, READS, '_msearch'),
  ...typedApi(count, READS, '_count'),
  ...typedApi(deleteByQuery, ['POST'], '_delete_by_query'),
  ...typedApi(updateByQuery, ['POST'], '_update_by_query'),
];

function typed(route: Route, methods: Method[], path: `/${string}`): Route {
  return {
    ...route,
    endpoints: methods.map((method) => `${method} ${path}` as const),
    prepare(request) {
      warnOfTypes(request);
      return route.prepare(request);
    },
  };
}

/** The path with `_doc` is spelled out, or the router would take the API's name for a document's id. */
function typedApi(route: Route, methods: Method[], api: string): Route[] {
  return [':type', ANY_TYPE].map((type) => typed(route, methods, `/:index/${type}/${api}`));
}
