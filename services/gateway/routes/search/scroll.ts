import { ObjectReader } from '#shared/json/object-reader.js';
import { illegalArgument } from '#shared/errors/common.js';
import { parseDurationMs } from '#shared/settings/units.js';
import type { CloseSearchesResponse } from '#proto/v1/search.js';
import type { Reply, Route } from '../../route.js';
import { encodeSearchReply } from './search-reply.js';

export const scroll: Route = {
  endpoints: [
    'GET /_search/scroll',
    'POST /_search/scroll',
    'GET /_search/scroll/:scroll_id',
    'POST /_search/scroll/:scroll_id',
  ],
  prepare(restRequest) {
    const { params } = restRequest;
    const isTotalAnInteger = params.boolean('rest_total_hits_as_int') ?? false;
    const inUrl = { scrollId: params.string('scroll_id'), keepAliveMs: params.durationMs('scroll') };
    const body = new ObjectReader('scroll', restRequest.json() ?? {}, illegalArgument);
    const keepAlive = body.string('scroll');
    const request = {
      scrollId: body.string('scroll_id') ?? inUrl.scrollId ?? '',
      keepAliveMs: keepAlive === undefined ? inUrl.keepAliveMs : Math.ceil(parseDurationMs(keepAlive, 'scroll')),
    };
    body.finish();
    return async (backend, call) => ({
      encoded: encodeSearchReply(await backend.search.scroll(request, call), isTotalAnInteger),
    });
  },
};

export const clearScroll: Route = {
  endpoints: ['DELETE /_search/scroll', 'DELETE /_search/scroll/:scroll_id'],
  prepare(restRequest) {
    const inUrl = restRequest.params.list('scroll_id');
    const body = new ObjectReader('clear_scroll', restRequest.json() ?? {}, illegalArgument);
    const ids = body.strings('scroll_id') ?? inUrl ?? [];
    body.finish();
    const all = ids.length === 1 && ids[0] === '_all';
    return async (backend, call) =>
      closedReply(await backend.search.closeScrolls({ ids: all ? [] : ids, all }, call), all);
  },
};

export function closedReply({ succeeded, freed }: CloseSearchesResponse, all: boolean): Reply {
  return { status: freed > 0 || all ? 200 : 404, json: { succeeded, num_freed: freed } };
}
