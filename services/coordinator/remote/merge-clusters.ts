import type { RankedDoc } from '#proto/internal/data.js';
import type { ClusterSearchResponse } from '#proto/internal/remote.js';
import { Node, ShardId } from '#proto/internal/state.js';
import { Failure, type ShardFailure } from '#proto/v1/common.js';
import type { Hit, SearchRequest, SearchResponse } from '#proto/v1/search.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { fromFailure } from '#shared/errors/error.js';
import { asList, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { CoordinatorContext } from '../context.js';
import type { ShardRefusal } from '../read/shard-reader.js';
import { mergeHits } from '../search/merge-hits.js';
import { reduce } from '../search/reduce.js';

/** Reduces the clusters' shards as if they were all this cluster's. Each part has its best `from + size` hits. */
export function mergeClusters(
  context: CoordinatorContext,
  request: SearchRequest,
  spec: SearchSpec,
  parts: readonly ClusterSearchResponse[],
): SearchResponse {
  const rankings = parts.map(({ hits }) => hits.map((hit, place) => rankOf(hit, place, spec)));
  const hits = mergeHits(rankings, spec).map(({ source, doc }) => parts[source].hits[doc.doc]);
  const counts = parts.flatMap(({ shards }) => shards ?? []);
  const standard = {
    spec,
    shardCount: counts.reduce((sum, { total }) => sum + total, 0),
    skipped: counts.reduce((sum, { skipped }) => sum + skipped, 0),
    allowsPartial: request.allowPartialResults ?? true,
    cancellation: undefined,
  };
  const queried = parts.flatMap(({ results }) => results.map((value) => ({ value })));
  const refusals = counts.flatMap(({ failures }) => failures.map(asRefusal));
  return reduce(context, standard, { queried, hits, refusals }, request.typedKeys);
}

function rankOf({ score, sort, fields = '{}' }: Hit, place: number, { collapse }: SearchSpec): RankedDoc {
  if (collapse === undefined) return { doc: place, score, sort };
  const [value = null] = asList(memberOf(parseExact(fields) as JsonObject, collapse.field));
  return { doc: place, score, sort, group: stringify(value) };
}

function asRefusal({ index, shard, node, reason = Failure.create() }: ShardFailure): ShardRefusal {
  return { shard: ShardId.create({ index, shard }), node: Node.create({ id: node }), error: fromFailure(reason) };
}
