import { DocumentServiceDefinition } from '#proto/v1/documents.js';
import { SearchServiceDefinition } from '#proto/v1/search.js';
import type { StreamServiceDefinition } from '#proto/v1/streams.js';
import { fromFailure } from '#shared/errors/error.js';
import type { StreamingService } from '#shared/rpc/service.js';
import type { CoordinatorContext } from './context.js';

const DEFAULT_PAGE_WAIT_MS = 60_000;

/** Made of the public unary calls, so that each message meets the same checks as a request of its own. */
export function createStreamService({
  transport,
  view,
}: CoordinatorContext): StreamingService<typeof StreamServiceDefinition> {
  const documents = transport.connect(DocumentServiceDefinition, view.localNode.transportAddress);
  const searches = transport.connect(SearchServiceDefinition, view.localNode.transportAddress);
  return {
    async *bulk(requests, call) {
      for await (const request of requests) yield await documents.bulk(request, call);
    },

    async *scroll(request, call) {
      // An export that lacks a shard must not end as a whole one does.
      const { scrollMs = DEFAULT_PAGE_WAIT_MS, allowPartialResults = false } = request;
      let page = await searches.search({ ...request, scrollMs, allowPartialResults }, call);
      let { scrollId } = page;
      try {
        yield { ...page, scrollId: undefined };
        while (page.hits.length > 0 && scrollId !== undefined) {
          page = await searches.scroll({ scrollId }, call);
          scrollId = page.scrollId ?? scrollId;
          const failure = page.shards?.failures.at(0)?.reason;
          if (failure !== undefined && !allowPartialResults) throw fromFailure(failure);
          if (page.hits.length > 0) yield { ...page, scrollId: undefined };
        }
      } finally {
        if (scrollId !== undefined)
          await searches.closeScrolls({ ids: [scrollId], all: false }, { caller: call.caller });
      }
    },
  };
}
