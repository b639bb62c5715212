import { IndexSelector } from '#proto/v1/common.js';
import type { SearchRequest, SearchResponse } from '#proto/v1/search.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { parseAggregations } from '#shared/engine/aggregation/parse.js';
import { checkQuerySyntax } from '#shared/engine/query/check-syntax.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { parseSuggest } from '#shared/engine/suggest/suggest.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { Call } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { parsePreference } from '../read/preference.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { traceOf } from '../tracing.js';
import { withGroupHits } from './group-hits.js';
import { withNearestOfAll } from './nearest-neighbours.js';
import { CONCURRENT_SHARDS_MAX, type Plan, timeoutOf } from './plan.js';
import { targetsOfPointInTime } from './point-in-time.js';
import { type Outcome, queryThenFetch } from './query-then-fetch.js';
import { reduce } from './reduce.js';
import {
  mayHaveFilterReferences,
  mayHaveReferences,
  resolveFilterReferences,
  resolveReferences,
} from './references.js';
import { startScroll } from './scroll.js';
import { selectShards } from './select-shards.js';
import { needsSurvey, survey } from './survey-phase.js';

export async function search(
  context: CoordinatorContext,
  reader: ShardReader,
  asked: SearchRequest,
  call: Call | undefined,
): Promise<SearchResponse> {
  const { runtime, view } = context;
  const startMs = runtime.clock.elapsed();
  const request = mayHaveReferences(asked.body)
    ? { ...asked, body: await resolveReferences(context, reader, asked, call) }
    : asked;
  const spec = parseSearchBody(request.body);
  // A fault in them is the request's, and no shard's.
  if (spec.aggregations !== undefined) parseAggregations(spec.aggregations);
  if (spec.suggest !== undefined) parseSuggest(spec.suggest);
  if (view.state.version === 0) await awaitFirstState(view);
  let plan = planSearch(context, request, spec, call, mayPrintHits(request, spec));
  if (mayHaveFilterReferences(plan.targets)) {
    plan = { ...plan, targets: await resolveFilterReferences(context, reader, plan.targets, call) };
  }
  // A search within this one takes the same shards, whatever the names have come to mean meanwhile.
  const searchAlso = (body: string): Promise<SearchResponse> => {
    const useCache = request.requestCache ?? false;
    const inner = { ...plan, body, spec: parseSearchBody(body), boosts: undefined, useCache, printsHits: false };
    return searchOnce(context, reader, inner, request);
  };
  if (spec.knn.length > 0 && plan.shardCount > 1) {
    const body = await withNearestOfAll(request.body, spec, searchAlso);
    plan = { ...plan, body, spec: parseSearchBody(body) };
  }

  const response = await (request.scrollMs === undefined ? searchOnce : startScroll)(context, reader, plan, request);
  if (spec.collapse?.innerHits.length) {
    response.hits = await withGroupHits(view.state, plan, response.hits, searchAlso);
  }
  response.pitId = spec.pit?.id;
  response.tookMs = Math.floor(runtime.clock.elapsed() - startMs);
  return response;
}

function mayPrintHits({ acceptsHitsJson, scrollMs }: SearchRequest, { collapse, fetch }: SearchSpec): boolean {
  return acceptsHitsJson === true && scrollMs === undefined && collapse === undefined && !fetch.explain;
}

async function searchOnce(
  context: CoordinatorContext,
  reader: ShardReader,
  whole: Plan,
  request: SearchRequest,
): Promise<SearchResponse> {
  const { plan, outcome } = await runPhases(reader, whole, request);
  return reduce(context, plan, outcome, request.typedKeys);
}

/** All of a search that asks shards. The plan that it returns is what the survey left of the whole. */
export async function runPhases(
  reader: ShardReader,
  whole: Plan,
  request: SearchRequest,
): Promise<{ plan: Plan; outcome: Outcome }> {
  const plan = needsSurvey(whole, request) ? await survey(reader, whole, request) : whole;
  let outcome = await queryThenFetch(reader, plan);
  // Document numbers mean nothing to another copy, so the only way to turn to one is to start again.
  if (outcome.lostCopy) outcome = await queryThenFetch(reader, plan);
  return { plan, outcome };
}

export function planSearch(
  context: CoordinatorContext,
  request: SearchRequest,
  spec: SearchSpec,
  call: Call | undefined,
  printsHits = false,
): Plan {
  const { runtime, view } = context;
  checkOptions(request, spec);
  const preference = parsePreference(request.preference, view);
  const targets =
    spec.pit === undefined
      ? selectShards(view.state, request, preference)
      : targetsOfPointInTime(context, request, spec.pit, call);
  if (targets.length === 0) checkQuerySyntax(spec.query);
  if (targets.length > (request.batchedReduceSize ?? Infinity)) {
    throw illegalArgument(`a [batched_reduce_size] below the number of shards, [${targets.length}], is not supported`);
  }
  return {
    body: request.body,
    spec,
    nowMs: Math.floor(runtime.clock.now()),
    timeoutMs: timeoutOf(spec, call),
    targets,
    preference,
    concurrency: Math.min(request.maxConcurrentShardRequests ?? Infinity, CONCURRENT_SHARDS_MAX),
    refusals: [],
    skipped: 0,
    keepAliveMs: spec.pit?.keepAliveMs,
    boosts: spec.indicesBoost.length === 0 ? undefined : resolveBoosts(context, request, spec),
    useCache: request.requestCache ?? (spec.size === 0 ? undefined : false),
    printsHits,
    shardCount: targets.length,
    allowsPartial: request.allowPartialResults ?? true,
    cancellation: call?.cancellation,
    access: call?.access,
    caller: traceOf(call),
  };
}

function checkOptions(request: SearchRequest, { slice, pit }: SearchSpec): void {
  const { maxConcurrentShardRequests = 1, preFilterShardSize = 1, batchedReduceSize = Infinity } = request;
  if (slice !== undefined && pit === undefined && request.scrollMs === undefined) {
    throw validationFailed('[slice] can only be used with [scroll] or [point-in-time] requests');
  }
  if (maxConcurrentShardRequests < 1) throw illegalArgument('maxConcurrentShardRequests must be >= 1');
  if (preFilterShardSize < 1) throw illegalArgument('preFilterShardSize must be >= 1');
  if (batchedReduceSize < 2) throw illegalArgument('batchedReduceSize must be >= 2');
}

function resolveBoosts(
  { view, runtime }: CoordinatorContext,
  { indices }: SearchRequest,
  spec: SearchSpec,
): Map<string, number> {
  const boosts = new Map<string, number>();
  for (const [expression, boost] of spec.indicesBoost) {
    const expressions = [resolveDateMath(expression, runtime.clock.now())];
    for (const { name } of resolveIndices(view.state, IndexSelector.create({ ...indices, expressions }))) {
      if (!boosts.has(name)) boosts.set(name, boost);
    }
  }
  return boosts;
}
