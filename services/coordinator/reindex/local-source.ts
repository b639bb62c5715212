import { ByQueryOptions } from '#proto/v1/reindex.js';
import { type SearchResponse, SearchServiceDefinition } from '#proto/v1/search.js';
import { resolveDatesIn } from '#shared/cluster/names/date-math-names.js';
import { refuseRemoteNames } from '#shared/cluster/names/remote-names.js';
import type { CoordinatorContext } from '../context.js';
import { ownService } from '../own-service.js';
import type { Page, Source } from './job.js';

export function localSource(context: CoordinatorContext): Source {
  const service = ownService(context, SearchServiceDefinition);
  return {
    first: async (search, call) => pageOf(await service.search({ ...search, allowPartialResults: false }, call)),
    next: async (scrollId, keepAliveMs, call) => pageOf(await service.scroll({ scrollId, keepAliveMs }, call)),
    close: (scrollId, call) => service.closeScrolls({ ids: [scrollId], all: false }, call),
  };
}

/** Resolves date math once, so that the checks and all slices mean the same indices. */
export function localOptions({ runtime }: CoordinatorContext, options = ByQueryOptions.create()): ByQueryOptions {
  const { search } = options;
  if (search?.indices === undefined) return options;
  refuseRemoteNames(search.indices, 'writing by query');
  const nowMs = runtime.clock.now();
  const expressions = search.indices.expressions.map((expression) => resolveDatesIn(expression, nowMs));
  return { ...options, search: { ...search, indices: { ...search.indices, expressions } } };
}

function pageOf({ scrollId, total, timedOut, hits }: SearchResponse): Page {
  return { scrollId, total: total?.value ?? 0, timedOut, documents: hits };
}
