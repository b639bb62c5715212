// The one place that prints a hit as Elasticsearch does: for a search's reply, for inner hits and for top_hits.
import type { Hit, SortValue } from '#proto/v1/search.js';
import { encodeDouble, encodeFloat } from '#shared/json/float.js';
import { quote } from '#shared/json/quote.js';
import { Splice } from '#shared/json/splice.js';

/** With commas between. */
export function spliceHits(reply: Splice, hits: readonly Hit[]): Splice {
  for (let rank = 0; rank < hits.length; rank++) {
    if (rank > 0) reply.text(',');
    spliceHit(reply, hits[rank]);
  }
  return reply;
}

export function spliceHit(reply: Splice, hit: Hit): void {
  const place =
    hit.node === undefined
      ? ''
      : `"_shard":${JSON.stringify(`[${hit.index}][${hit.shard}]`)},"_node":${JSON.stringify(hit.node)},`;
  reply.text(`{${place}"_index":${quote(hit.index)}`);
  if (hit.id !== undefined) reply.text(`,"_id":${quote(hit.id)}`);
  if (hit.nested !== undefined) reply.text(`,"_nested":${hit.nested}`);
  if (hit.version !== undefined) reply.text(`,"_version":${hit.version}`);
  if (hit.seqNo !== undefined) reply.text(`,"_seq_no":${hit.seqNo},"_primary_term":${hit.primaryTerm ?? 0}`);
  reply.text(`,"_score":${encodeScore(hit.score)}`);
  if (hit.routing !== undefined) reply.text(`,"_routing":${JSON.stringify(hit.routing)}`);
  if (hit.ignored !== undefined) reply.text(`,"_ignored":${hit.ignored}`);
  if (hit.source !== undefined) reply.text(',"_source":').bytes(hit.source);
  if (hit.fields !== undefined) reply.text(`,"fields":${hit.fields}`);
  if (hit.highlight !== undefined) reply.text(`,"highlight":${hit.highlight}`);
  if (hit.sort.length > 0) reply.text(`,"sort":[${hit.sort.map((value) => encodeSortValue(value, hit)).join()}]`);
  if (hit.matchedQueries !== undefined) reply.text(`,"matched_queries":${hit.matchedQueries}`);
  if (hit.explanation !== undefined) reply.text(`,"_explanation":${hit.explanation}`);
  if (hit.innerHits !== undefined) reply.text(`,"inner_hits":${hit.innerHits}`);
  reply.text('}');
}

export function encodeHit(hit: Hit): string {
  const json = new Splice();
  spliceHit(json, hit);
  return json.finish().toString();
}

/** The `hits` object of inner hits and top hits, whose totals are always exact. */
export function encodeHitList(total: number, maxScore: number | undefined, hits: readonly string[]): string {
  return `{"total":{"value":${total},"relation":"eq"},"max_score":${encodeScore(maxScore)},"hits":[${hits.join()}]}`;
}

export function encodeScore(score: number | undefined): string {
  return score === undefined || Number.isNaN(score) ? 'null' : encodeFloat(score);
}

function encodeSortValue({ real, integer, text }: SortValue, { score }: Hit): string {
  if (text !== undefined) return JSON.stringify(text);
  if (real === undefined) return integer ?? 'null';
  return real === score ? encodeFloat(real) : encodeDouble(real);
}
