import type { Hit, SearchResponse, SortValue, TotalHits } from '#proto/v1/search.js';
import { encodeDouble, encodeFloat } from '#shared/json/float.js';
import { encodeSearchShards } from '../../dialect/shard-counts.js';
import { Splice } from '../../dialect/splice.js';

export function encodeSearchReply(response: SearchResponse, isTotalAnInteger: boolean): Buffer | string {
  const { tookMs, timedOut, shards, total, maxScore, hits, aggregations } = response;
  const reply = new Splice();
  reply.text(`{"took":${tookMs},"timed_out":${timedOut},"_shards":${encodeSearchShards(shards)},"hits":{`);
  reply.text(`${encodeTotal(total, isTotalAnInteger)}"max_score":${encodeScore(maxScore)},"hits":[`);
  for (let rank = 0; rank < hits.length; rank++) {
    if (rank > 0) reply.text(',');
    spliceHit(reply, hits[rank]);
  }
  return reply.text(aggregations === undefined ? ']}}' : `]},"aggregations":${aggregations}}`).finish();
}

function encodeTotal(total: TotalHits | undefined, asInteger: boolean): string {
  if (asInteger) return `"total":${total?.value ?? -1},`;
  if (total === undefined) return '';
  return `"total":{"value":${total.value},"relation":"${total.lowerBound ? 'gte' : 'eq'}"},`;
}

function spliceHit(reply: Splice, hit: Hit): void {
  reply.text(`{"_index":${JSON.stringify(hit.index)}`);
  if (hit.id !== undefined) reply.text(`,"_id":${JSON.stringify(hit.id)}`);
  if (hit.version !== undefined) reply.text(`,"_version":${hit.version}`);
  if (hit.seqNo !== undefined) reply.text(`,"_seq_no":${hit.seqNo},"_primary_term":${hit.primaryTerm ?? 0}`);
  reply.text(`,"_score":${encodeScore(hit.score)}`);
  if (hit.routing !== undefined) reply.text(`,"_routing":${JSON.stringify(hit.routing)}`);
  if (hit.source !== undefined) reply.text(',"_source":').bytes(hit.source);
  if (hit.fields !== undefined) reply.text(`,"fields":${hit.fields}`);
  if (hit.sort.length > 0) reply.text(`,"sort":[${hit.sort.map((value) => encodeSortValue(value, hit)).join()}]`);
  reply.text('}');
}

function encodeScore(score: number | undefined): string {
  return score === undefined || Number.isNaN(score) ? 'null' : encodeFloat(score);
}

function encodeSortValue({ real, integer, text }: SortValue, { score }: Hit): string {
  if (text !== undefined) return JSON.stringify(text);
  if (real === undefined) return integer ?? 'null';
  return real === score ? encodeFloat(real) : encodeDouble(real);
}
