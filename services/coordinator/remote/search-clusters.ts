// A search that names `alias:index`. It takes one round trip to each cluster.
import { IndexSelector } from '#proto/v1/common.js';
import type { SearchRequest, SearchResponse } from '#proto/v1/search.js';
import { refuseRemoteNames } from '#shared/cluster/names/remote-names.js';
import { parseAggregations } from '#shared/engine/aggregation/parse.js';
import { checkQuerySyntax } from '#shared/engine/query/check-syntax.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { parseSuggest } from '#shared/engine/suggest/suggest.js';
import { hasType } from '#shared/errors/error.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Call } from '#shared/rpc/service.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { withGroupHits } from '../search/group-hits.js';
import { withNearestOfAll } from '../search/nearest-neighbours.js';
import { timeoutOf } from '../search/plan.js';
import { mayHaveReferences, resolveReferences } from '../search/references.js';
import { timeExceeded } from '../search/search-failure.js';
import { askClusters, type Federation } from './ask-clusters.js';
import { mergeClusters } from './merge-clusters.js';
import { PARTIALS_VERSION } from './search-part.js';
import { type ClusterTarget, selectClusters } from './select-clusters.js';

/** A remote coordinator gives up on its silent shards first, and has this long to send what the others found. */
const REPLY_GRACE_MS = 1000;

export async function searchClusters(
  federation: Federation,
  reader: ShardReader,
  asked: SearchRequest,
  call: Call | undefined,
): Promise<SearchResponse> {
  const { context, connections } = federation;
  const { runtime, view } = context;
  const startMs = runtime.clock.elapsed();
  if (view.state.version === 0) await awaitFirstState(view);
  const targets = selectClusters(connections.clusters, IndexSelector.create(asked.indices));
  let body = mayHaveReferences(asked.body) ? await resolveReferences(context, reader, asked, call) : asked.body;
  const spec = parseSearchBody(body);
  checkRequest(asked, spec, targets);

  const search = (other: string): Promise<SearchResponse> =>
    searchTargets(federation, targets, { ...asked, body: other }, call);
  if (spec.knn.length > 0) body = await withNearestOfAll(body, spec, search);
  const response = await search(body);
  if (spec.collapse?.innerHits.length) {
    response.hits = await withGroupHits(view.state, { spec, targets: [] }, response.hits, search);
  }
  response.tookMs = Math.floor(runtime.clock.elapsed() - startMs);
  return response;
}

function checkRequest(request: SearchRequest, spec: SearchSpec, targets: readonly ClusterTarget[]): void {
  const { indices, scrollMs, globalStatistics } = request;
  if (scrollMs !== undefined) refuseRemoteNames(indices, '[scroll]');
  if (spec.pit !== undefined) refuseRemoteNames(indices, '[pit]');
  if (globalStatistics && targets.length > 1) refuseRemoteNames(indices, '[dfs_query_then_fetch] of several clusters');
  // These are faults even if every cluster is skipped.
  if (spec.aggregations !== undefined) parseAggregations(spec.aggregations);
  if (spec.suggest !== undefined) parseSuggest(spec.suggest);
}

async function searchTargets(
  federation: Federation,
  targets: readonly ClusterTarget[],
  request: SearchRequest,
  call: Call | undefined,
): Promise<SearchResponse> {
  const { context } = federation;
  const spec = parseSearchBody(request.body);
  const body = fromTheTop(request.body, spec);
  const nowMs = context.runtime.clock.now();
  const timeoutMs = spec.timeoutMs === undefined ? call?.timeoutMs : (timeoutOf(spec, call) ?? 0) + REPLY_GRACE_MS;
  const { answers, skipped } = await askClusters(
    federation,
    targets,
    { ...call, timeoutMs },
    (cluster, { remote, indices }, ofCluster) => {
      const search = { ...request, indices, body };
      return cluster.search({ formatVersion: PARTIALS_VERSION, search, alias: remote?.alias ?? '', nowMs }, ofCluster);
    },
  );

  const response = mergeClusters(context, request, spec, answers);
  if (response.shards?.total === 0) checkQuerySyntax(spec.query);
  if (
    spec.timeoutMs !== undefined &&
    skipped.some(({ cause }) => hasType(cause, 'receive_timeout_transport_exception'))
  ) {
    if (request.allowPartialResults === false) throw timeExceeded();
    response.timedOut = true;
  }
  response.clusters = { total: targets.length, successful: answers.length, skipped: skipped.length };
  return response;
}

/** Any one cluster may hold all the hits before the page. */
function fromTheTop(body: string, { from, size }: SearchSpec): string {
  if (from === 0 || size === 0) return body;
  return stringify({ ...(parseExact(body) as JsonObject), from: 0, size: from + size });
}
