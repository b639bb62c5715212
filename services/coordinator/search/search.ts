import type { ShardId } from '#proto/internal/state.js';
import type { SearchRequest, SearchResponse, TotalHits } from '#proto/v1/search.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { parseAggregations } from '#shared/engine/aggregation/parse.js';
import { reduceAggregations, type ReduceOptions } from '#shared/engine/aggregation/reduce.js';
import { checkQuerySyntax } from '#shared/engine/query/check-syntax.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { hasType } from '#shared/errors/error.js';
import type { Call } from '#shared/rpc/service.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import { boundedMap } from '../bounded-map.js';
import type { CoordinatorContext } from '../context.js';
import { parsePreference, type Preference } from '../read/preference.js';
import type { ShardReader, ShardRefusal } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { CONCURRENT_SHARDS_MAX, type Fetched, fetchHits, type Queried, release } from './fetch-phase.js';
import { mergeHits, type Winner } from './merge-hits.js';
import { checkRefusals, type Standard, timeExceeded, toShardFailure } from './search-failure.js';
import { selectShards } from './select-shards.js';

/** Shards keep a search's timeout themselves. One that is silent for this much longer is given up on. */
const TIMEOUT_GRACE_MS = 2000;

interface Plan extends Standard {
  readonly body: string;
  readonly spec: SearchSpec;
  readonly nowMs: number;
  readonly shards: readonly ShardId[];
  readonly preference: Preference;
  readonly timeoutMs: number | undefined;
}

interface Outcome extends Fetched {
  readonly queried: readonly Queried[];
  /** Whether a copy answered the query, and was gone by the time of the fetch. */
  readonly lostCopy: boolean;
}

export async function search(
  { runtime: { clock }, view }: CoordinatorContext,
  reader: ShardReader,
  request: SearchRequest,
  call: Call | undefined,
): Promise<SearchResponse> {
  const startMs = clock.elapsed();
  const spec = parseSearchBody(request.body);
  // A fault in them is the request's, and no shard's.
  if (spec.aggregations !== undefined) parseAggregations(spec.aggregations);
  if (view.state.version === 0) await awaitFirstState(view);
  const preference = parsePreference(request.preference, view);
  const shards = selectShards(view.state, request, preference);
  if (shards.length === 0) checkQuerySyntax(spec.query);
  const plan: Plan = {
    body: request.body,
    spec,
    nowMs: Math.floor(clock.now()),
    shards,
    preference,
    timeoutMs: spec.timeoutMs === undefined ? call?.timeoutMs : Math.ceil(spec.timeoutMs) + TIMEOUT_GRACE_MS,
    shardCount: shards.length,
    allowsPartial: request.allowPartialResults ?? true,
    cancellation: call?.cancellation,
  };

  let outcome = await queryThenFetch(reader, plan);
  // Document numbers mean nothing to another copy, so the only way to turn to one is to start again.
  if (outcome.lostCopy) outcome = await queryThenFetch(reader, plan);
  checkRefusals('fetch', outcome.refusals, plan);

  const bucketsMax = clusterSettings(view.state).get(searchSettings.bucketsMax);
  const response = reduce(plan, outcome, { typedKeys: request.typedKeys, bucketsMax });
  if (response.timedOut && !plan.allowsPartial) throw timeExceeded();
  response.tookMs = Math.floor(clock.elapsed() - startMs);
  return response;
}

async function queryThenFetch(reader: ShardReader, plan: Plan): Promise<Outcome> {
  const { body, nowMs, shards, timeoutMs } = plan;
  const call: Call = { timeoutMs, cancellation: plan.cancellation };
  const fetch = shards.length === 1;
  const answers = await boundedMap(shards, CONCURRENT_SHARDS_MAX, (shard) =>
    reader.read(shard, plan.preference, call, (data, target) => data.query({ target, body, nowMs, fetch }, call)),
  );
  const queried = answers.filter((answer) => 'value' in answer);
  const refusals = answers.filter((answer) => 'error' in answer);
  const winners = chooseWinners(reader, plan, queried, refusals);
  if (fetch) return { queried, hits: queried[0].value.hits, refusals, lostCopy: false };

  const fetched = await fetchHits(reader, queried, winners, timeoutMs);
  const lostCopy = fetched.refusals.some(({ error }) => error.status === 503 || error.status === 404);
  return { queried, hits: fetched.hits, refusals: [...refusals, ...fetched.refusals], lostCopy };
}

/** If the search ends here, its contexts are released. */
function chooseWinners(reader: ShardReader, plan: Plan, queried: Queried[], refusals: ShardRefusal[]): Winner[] {
  try {
    checkRefusals('query', refusals, plan);
    return mergeHits(
      queried.map(({ value }) => value.ranked),
      plan.spec,
    );
  } catch (error) {
    for (const answer of queried) release(reader, answer);
    throw error;
  }
}

function reduce(
  { spec, shardCount }: Plan,
  { queried, hits, refusals }: Outcome,
  options: ReduceOptions,
): SearchResponse {
  let matches = 0;
  let maxScore: number | undefined;
  let timedOut = refusals.some(({ error }) => hasType(error, 'receive_timeout_transport_exception'));
  const partials: string[] = [];
  for (const { value } of queried) {
    matches += value.total;
    timedOut ||= value.timedOut;
    if (value.maxScore !== undefined) maxScore = Math.max(maxScore ?? -Infinity, value.maxScore);
    if (value.aggregations !== undefined) partials.push(value.aggregations);
  }

  const failed = refusals.length;
  const hasAggregations = spec.aggregations !== undefined && partials.length > 0;
  return {
    tookMs: 0,
    timedOut,
    shards: {
      total: shardCount,
      successful: shardCount - failed,
      skipped: 0,
      failed,
      failures: refusals.map(toShardFailure),
    },
    total: totalOf(matches, spec.trackTotalHits),
    maxScore,
    hits,
    aggregations: hasAggregations ? reduceAggregations(spec.aggregations, partials, options) : undefined,
  };
}

function totalOf(matches: number, tracked: number): TotalHits | undefined {
  return tracked < 0 ? undefined : { value: Math.min(matches, tracked), lowerBound: matches > tracked };
}
