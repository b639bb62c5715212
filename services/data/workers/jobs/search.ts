import type {
  RankedDoc,
  ScoringTotals,
  ShardInspection,
  ShardQueryResponse,
  ShardSurveyResponse,
} from '#proto/internal/data.js';
import { fetchHits } from '#shared/engine/fetch/fetch-phase.js';
import { Profiler } from '#shared/engine/profile/profiler.js';
import { spliceHits } from '#shared/engine/fetch/hit-json.js';
import type { SearchableShard } from '#shared/engine/query/context.js';
import { describe, encodeExplanation, explain, fact } from '#shared/engine/query/explain.js';
import { parseQuery } from '#shared/engine/query/registry.js';
import { noTotals, recordingInto, takenFrom } from '#shared/engine/query/statistics.js';
import { locate } from '#shared/engine/search/lookup.js';
import { OutOfTime, parseSearch, runQuery, type ShardPart } from '#shared/engine/search/query-phase.js';
import { forEachLeaf } from '#shared/engine/search/scan.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { suggestOnShard } from '#shared/engine/suggest/suggest.js';
import { parseExact } from '#shared/json/parse.js';
import { Splice } from '#shared/json/splice.js';
import type { JobContext } from '../job-context.js';
import { lean } from '../lean.js';
import { type PackedHits, packHits } from '../packed-hits.js';

export interface SearchInput {
  readonly index: string;
  readonly position: ShardPart['position'];
  readonly body: string;
  readonly nowMs: number;
  readonly place: number | undefined;
  readonly boost: number | undefined;
  /** A query, as JSON. */
  readonly filter: string | undefined;
  readonly aliases: readonly string[] | undefined;
  readonly totals: ScoringTotals | undefined;
  readonly statsGroups: readonly string[];
  readonly forbidsExpensiveQueries: boolean;
}

export interface QueryInput extends SearchInput, ShardPart {
  readonly fetch: boolean;
  readonly printsHits: boolean;
  /** When the node got the request, by the wall clock. A timeout counts from there. */
  readonly receivedMs: number;
}

export interface QueryOutput extends Omit<ShardQueryResponse, 'hits' | 'hitsJson' | 'contextId'> {
  readonly hits?: PackedHits;
  readonly hitsJson?: Uint8Array;
  /** The last of the hits, for a scroll to go on from. */
  readonly last?: RankedDoc;
}

/** What a search that has run out of time gets for handing over what it has found. */
const WRAP_UP_MS = 300;
const OUT_OF_TIME: QueryOutput = { total: 0, ranked: [], timedOut: true, terminatedEarly: false };

export function query(input: QueryInput, context: JobContext): QueryOutput {
  const spec = specOf(input);
  const deadline = deadlineOf(input, spec);
  try {
    const profiler = spec.profiles ? new Profiler() : undefined;
    const search = parseSearch(shardOf(input, context, deadline, profiler), spec);
    const suggestions = spec.suggest && suggestOnShard(spec.suggest, search, spec.fetch);
    const { total, maxScore, ranked, aggregations, timedOut, terminatedEarly } = runQuery(search, spec, input);
    const profile = profiler?.report();
    deadline.atMs = undefined;
    const hits = input.fetch ? fetchHits(search, spec.fetch, ranked.slice(spec.from)) : [];
    const isPrinted = input.printsHits && hits.length > 0;
    return lean({
      total,
      maxScore,
      ranked: input.fetch ? [] : ranked,
      aggregations,
      timedOut,
      terminatedEarly,
      suggestions,
      profile,
      hits: isPrinted || hits.length === 0 ? undefined : packHits(hits),
      hitsJson: isPrinted ? spliceHits(new Splice(), hits).finishAlone() : undefined,
      last: input.fetch && input.page ? ranked.at(-1) : undefined,
    });
  } catch (error) {
    // Time ran out where there was nothing to show yet, as while the query was parsed, or too much to hand over.
    if (error instanceof OutOfTime) return OUT_OF_TIME;
    throw error;
  }
}

export function fetch(input: SearchInput & { readonly docs: readonly RankedDoc[] }, context: JobContext): PackedHits {
  const spec = parseSearchBody(input.body);
  const search = parseSearch(shardOf(input, context, { atMs: undefined }), spec);
  // These two may have named queries.
  if (spec.postFilter !== undefined) parseQuery(spec.postFilter, search.context);
  for (const { query: second } of spec.rescore) parseQuery(second, search.context);
  return packHits(fetchHits(search, spec.fetch, input.docs));
}

export function inspect(
  input: SearchInput & { readonly id: string | undefined },
  context: JobContext,
): ShardInspection {
  const { query: parsed } = parseSearch(shardOf(input, context, { atMs: undefined }), parseSearchBody(input.body));
  const notation = describe(parsed);
  const found = input.id === undefined ? undefined : locate(context.leaves, Buffer.from(input.id));
  if (found === undefined) return { notation, matched: false };
  const explanation = explain(parsed, found.leaf, found.doc);
  const shown = explanation ?? fact(0, `no match on ${notation}`);
  return { notation, matched: explanation !== undefined, explanation: encodeExplanation(shown) };
}

export function survey(input: QueryInput, context: JobContext): ShardSurveyResponse {
  const spec = parseSearchBody(input.body);
  const totals = noTotals();
  const shard = { ...shardOf(input, context, deadlineOf(input, spec)), statistics: recordingInto(totals) };
  // Suggestions come from a shard whether the query matches there or not.
  let canMatch = spec.suggest !== undefined;
  try {
    const search = parseSearch(shard, spec);
    for (const { query: second } of spec.rescore) parseQuery(second, search.context);
    forEachLeaf(shard.leaves, search.query, ({ segment }, matcher) => {
      canMatch ||= matcher.nextWindow(0) < segment.windowCount;
    });
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    canMatch = true;
  }
  return { canMatch, totals };
}

/** A scroll counts all its matches, and aggregates them, on its first page alone. */
function specOf({ body, page }: QueryInput): SearchSpec {
  const spec = parseSearchBody(body);
  const wantsOnlySuggestions = spec.suggest !== undefined && (spec.query ?? spec.aggregations) === undefined;
  if (page === undefined) return wantsOnlySuggestions ? { ...spec, query: { match_none: {} } } : spec;
  return page.isFirst
    ? { ...spec, trackTotalHits: Infinity }
    : { ...spec, trackTotalHits: -1, aggregations: undefined, suggest: undefined };
}

interface Deadline {
  /** Undefined if there is none, and while the hits are fetched. */
  atMs: number | undefined;
}

function deadlineOf({ receivedMs }: QueryInput, { timeoutMs }: SearchSpec): Deadline {
  return { atMs: timeoutMs === undefined ? undefined : receivedMs + timeoutMs };
}

function shardOf(input: SearchInput, context: JobContext, deadline: Deadline, profiler?: Profiler): SearchableShard {
  const { index, aliases, filter, nowMs, place, boost, totals, forbidsExpensiveQueries } = input;
  const { leaves, workspace, reply } = context;
  const mapping = context.mapping();
  const checkpoint = (): void => {
    context.checkpoint();
    if (deadline.atMs === undefined || Date.now() < deadline.atMs) return;
    deadline.atMs = Date.now() + WRAP_UP_MS;
    throw new OutOfTime();
  };
  const statistics = totals && takenFrom(totals);
  return {
    index,
    aliases,
    filter: filter === undefined ? undefined : parseExact(filter),
    mapping,
    settings: mapping.settings,
    leaves,
    workspace,
    nowMs,
    place,
    boost,
    statistics,
    forbidsExpensiveQueries,
    profiler,
    checkpoint,
    reply,
  };
}
