import type { SearchResponse, TotalHits } from '#proto/v1/search.js';
import { encodeScore, spliceHits } from '#shared/engine/fetch/hit-json.js';
import { encodeSearchShards } from '../../dialect/shard-counts.js';
import { Splice } from '#shared/json/splice.js';
import { withIntegerTotals } from './integer-totals.js';

export function encodeSearchReply(response: SearchResponse, isTotalAnInteger: boolean): Buffer | string {
  const { tookMs, timedOut, shards, total, maxScore } = response;
  const { hits, aggregations } = isTotalAnInteger ? flattenTotals(response) : response;
  const reply = new Splice();
  reply.text(`{${encodeIds(response)}"took":${tookMs},"timed_out":${timedOut},`);
  if (response.terminatedEarly !== undefined) reply.text(`"terminated_early":${response.terminatedEarly},`);
  reply.text(`"_shards":${encodeSearchShards(shards)}${encodeClusters(response)},"hits":{`);
  reply.text(`${encodeTotal(total, isTotalAnInteger)}"max_score":${encodeScore(maxScore)},"hits":[`);
  if (response.hitsJson === undefined) spliceHits(reply, hits);
  else reply.bytes(response.hitsJson);
  reply.text(aggregations === undefined ? ']}' : `]},"aggregations":${aggregations}`);
  if (response.profile !== undefined) reply.text(`,"profile":${response.profile}`);
  return reply.text(response.suggest === undefined ? '}' : `,"suggest":${response.suggest}}`).finish();
}

/** With its leading comma. */
export function encodeClusters({ clusters }: SearchResponse): string {
  if (clusters === undefined) return '';
  const { total, successful, skipped } = clusters;
  return `,"_clusters":{"total":${total},"successful":${successful},"skipped":${skipped}}`;
}

function encodeIds({ scrollId, pitId }: SearchResponse): string {
  if (scrollId !== undefined) return `"_scroll_id":${JSON.stringify(scrollId)},`;
  return pitId === undefined ? '' : `"pit_id":${JSON.stringify(pitId)},`;
}

function flattenTotals({ hits, aggregations }: SearchResponse): Pick<SearchResponse, 'hits' | 'aggregations'> {
  return {
    hits: hits.map((hit) => (hit.innerHits ? { ...hit, innerHits: withIntegerTotals(hit.innerHits) } : hit)),
    aggregations: aggregations && withIntegerTotals(aggregations),
  };
}

function encodeTotal(total: TotalHits | undefined, asInteger: boolean): string {
  if (asInteger) return `"total":${total?.value ?? -1},`;
  if (total === undefined) return '';
  return `"total":{"value":${total.value},"relation":"${total.lowerBound ? 'gte' : 'eq'}"},`;
}
