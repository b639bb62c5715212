import { type SearchResponse, SearchServiceDefinition } from '#proto/v1/search.js';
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

function pageOf({ scrollId, total, timedOut, hits }: SearchResponse): Page {
  return { scrollId, total: total?.value ?? 0, timedOut, documents: hits };
}
