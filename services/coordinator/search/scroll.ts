// Each shard remembers its query and the last hit that it gave. So a scroll's id is the same for all its pages.
import { ContextKind } from '#proto/internal/data.js';
import type { ScrollRequest, SearchRequest, SearchResponse } from '#proto/v1/search.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Call } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import {
  checkKeepAlive,
  decodeId,
  encodeId,
  type Held,
  type Opening,
  openContexts,
  releaseContexts,
} from './held-search.js';
import { traceOf } from '../tracing.js';
import { CONCURRENT_SHARDS_MAX, type Plan, timeoutOf } from './plan.js';
import { queryThenFetch } from './query-then-fetch.js';
import { reduce } from './reduce.js';
import { needsSurvey, survey } from './survey-phase.js';

const kind = ContextKind.SCROLL;
const FIRST_PAGE_WAIT_MS = 60_000;

export async function startScroll(
  context: CoordinatorContext,
  reader: ShardReader,
  unheld: Plan,
  request: SearchRequest,
): Promise<SearchResponse> {
  const keepAliveMs = request.scrollMs ?? 0;
  const body = (unheld.body.trim() === '' ? {} : parseExact(unheld.body)) as JsonObject;
  checkScrollable(unheld.spec, body, request);
  checkKeepAlive(context, keepAliveMs);
  // However short its life between pages, a context has to last until its first.
  const opening: Opening = {
    kind,
    shards: unheld.targets,
    preference: unheld.preference,
    keepAliveMs: Math.max(keepAliveMs, FIRST_PAGE_WAIT_MS),
  };
  const { held, refusals } = await openContexts(reader, opening, unheld);
  let kept: Held[] = [];
  try {
    let plan: Plan = { ...unheld, spec: { ...unheld.spec, trackTotalHits: Infinity }, targets: held, refusals };
    if (needsSurvey(plan, request)) plan = await survey(reader, plan, request);
    const outcome = await queryThenFetch(reader, { ...plan, keepAliveMs });
    const response = reduce(context, plan, outcome, request.typedKeys);
    const answered = new Set(outcome.queried.map(({ shard }) => shard));
    kept = held.filter(({ shard }) => answered.has(shard));
    const paging = stringify({ size: plan.spec.size, sort: body.sort, timeout: body.timeout, track_total_hits: true });
    // The shards remember their filters with the query.
    const shards = kept.map((each) => ({ ...each, filter: undefined }));
    return { ...response, scrollId: encodeId({ kind, shards, paging, allowPartialResults: plan.allowsPartial }) };
  } finally {
    const keeps = new Set(kept);
    if (kept.length < held.length)
      await releaseContexts(
        context,
        reader,
        kind,
        held.filter((each) => !keeps.has(each)),
      );
  }
}

export async function continueScroll(
  context: CoordinatorContext,
  reader: ShardReader,
  { scrollId, keepAliveMs }: ScrollRequest,
  call: Call | undefined,
): Promise<SearchResponse> {
  const { clock } = context.runtime;
  const startMs = clock.elapsed();
  if (scrollId === '') throw validationFailed('scrollId is missing');
  const { shards, paging, allowPartialResults } = decodeId(scrollId, kind, call?.access);
  await awaitFirstState(context.view);
  checkKeepAlive(context, keepAliveMs);
  const spec = parseSearchBody(paging);
  const plan: Plan = {
    ...{ body: '', nowMs: 0, preference: {}, refusals: [], skipped: 0 },
    spec,
    targets: shards,
    shardCount: shards.length,
    concurrency: CONCURRENT_SHARDS_MAX,
    keepAliveMs,
    timeoutMs: timeoutOf(spec, call),
    allowsPartial: allowPartialResults,
    cancellation: call?.cancellation,
    caller: traceOf(call),
  };
  const response = reduce(context, plan, await queryThenFetch(reader, plan), false);
  return { ...response, scrollId, tookMs: Math.floor(clock.elapsed() - startMs) };
}

function checkScrollable(spec: SearchSpec, body: JsonObject, { requestCache }: SearchRequest): void {
  if (spec.collapse !== undefined) throw illegalArgument('cannot use `collapse` in a scroll context');
  const rules: [isBroken: boolean, problem: string][] = [
    [spec.from > 0, 'using [from] is not allowed in a scroll context'],
    [spec.size === 0, '[size] cannot be [0] in a scroll context'],
    [spec.rescore.length > 0, 'using [rescore] is not allowed in a scroll context'],
    [spec.searchAfter !== undefined, '`search_after` cannot be used in a scroll context.'],
    [spec.pit !== undefined, 'using [point in time] is not allowed in a scroll context'],
    [requestCache === true, '[request_cache] cannot be used in a scroll context'],
    [
      body.track_total_hits !== undefined && spec.trackTotalHits !== Infinity,
      'disabling [track_total_hits] is not allowed in a scroll context',
    ],
  ];
  const problems = rules.filter(([isBroken]) => isBroken).map(([, problem]) => problem);
  if (problems.length > 0) throw validationFailed(...problems);
}
