import type {
  ShardFetchRequest,
  ShardInspection,
  ShardInspectRequest,
  ShardQueryRequest,
  ShardQueryResponse,
  ShardSurveyResponse,
} from '#proto/internal/data.js';
import type { Hit } from '#proto/v1/search.js';
import { groupNamesOf } from '#shared/cluster/names/index-groups.js';
import { qualifiedName } from '#shared/cluster/names/remote-names.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { rejected } from '#shared/errors/common.js';
import type { Call, Cancellation } from '#shared/rpc/service.js';
import { layoutSettings } from '#shared/settings/index-settings.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { DataContext } from '../context.js';
import { logSearchIfSlow } from '../shard/slow-log.js';
import type { Shards } from '../shards.js';
import type { QueryInput, SearchInput } from '../workers/jobs/search.js';
import { unpackHits } from '../workers/packed-hits.js';
import { HeldContexts, type ScrollProgress } from './held-contexts.js';
import { contextMissing, OpenContexts } from './open-contexts.js';
import type { RequestCache } from './request-cache.js';
import { currentView, type ShardView } from './shard-view.js';

const FETCH_WAIT_MS = 60_000;
const FETCHES_MAX = 20_000;

type Searched = ShardView & { readonly scroll?: ScrollProgress };

/** What a fetch needs of its query. */
type FetchContext = Searched & { readonly input: SearchInput };

/** Runs the phases of a search on this node's shards, and holds each snapshot from the query to the fetch. */
export class Searcher {
  readonly held: HeldContexts;
  private readonly fetches: OpenContexts<FetchContext>;

  constructor(
    private readonly node: Pick<DataContext, 'runtime' | 'view'>,
    private readonly shards: Shards,
    readonly cache: RequestCache,
  ) {
    this.held = new HeldContexts(node);
    this.fetches = new OpenContexts(node.runtime);
  }

  survey(request: ShardQueryRequest, cancellation: Cancellation | undefined): Promise<ShardSurveyResponse> {
    return this.withView(request, (view) => {
      const { segments, snapshot, schema } = view;
      return segments.run('survey', this.inputOf(view, request), snapshot.acquire(), { schema, cancellation });
    });
  }

  inspect(
    { id, filter, ...asked }: ShardInspectRequest,
    cancellation: Cancellation | undefined,
  ): Promise<ShardInspection> {
    const request = { ...asked, fetch: false };
    return this.withView(request, (view) => {
      const { segments, snapshot, schema } = view;
      return segments.run('inspect', { ...this.inputOf(view, request), id, filter }, snapshot.acquire(), {
        schema,
        cancellation,
      });
    });
  }

  async query(request: ShardQueryRequest, call: Call | undefined): Promise<ShardQueryResponse> {
    if (this.fetches.size >= FETCHES_MAX) throw rejected(`more than [${FETCHES_MAX}] searches are waiting to fetch`);
    return this.withView(request, async (view) => {
      const input = this.inputOf(view, request);
      const { activity, runtime } = view.shard.context;
      const startMs = runtime.clock.elapsed();
      const run = (): Promise<ShardQueryResponse> => runQuery(view, input, call?.cancellation);
      const response = await activity.measureSearch('queries', input.statsGroups, () =>
        mayCache(view, request) ? this.cache.answer(view, input, run) : run(),
      );
      logSearchIfSlow(view.shard.context, 'query', runtime.clock.elapsed() - startMs, input, call);
      if (request.fetch) activity.countFetch(input.statsGroups);
      if (request.fetch || response.ranked.length === 0) return response;
      return { ...response, contextId: this.fetches.keep({ ...view, input }, FETCH_WAIT_MS) };
    });
  }

  async fetch({ contextId, docs }: ShardFetchRequest, call: Call | undefined): Promise<Hit[]> {
    try {
      if (docs.length === 0) return [];
      const { shard, segments, snapshot, schema, input, scroll } =
        this.fetches.find(contextId) ?? contextMissing(contextId);
      const { clock } = this.node.runtime;
      const startMs = clock.elapsed();
      const packed = await shard.context.activity.measureSearch('fetches', input.statsGroups, () =>
        segments.run('fetch', { ...input, docs }, snapshot.acquire(), { schema, cancellation: call?.cancellation }),
      );
      logSearchIfSlow(shard.context, 'fetch', clock.elapsed() - startMs, input, call);
      if (scroll !== undefined) scroll.last = docs.at(-1);
      return unpackHits(packed);
    } finally {
      this.fetches.release(contextId);
    }
  }

  /** For when the cluster state has changed. */
  forgetClosedShards(): void {
    this.held.releaseOfUnavailableIndices();
    this.cache.clearAllBut(this.shards.open.values());
  }

  close(): void {
    this.held.close();
    this.fetches.releaseWhere(() => true);
  }

  private async withView<Result>(
    request: ShardQueryRequest,
    work: (view: Searched) => Promise<Result>,
  ): Promise<Result> {
    const holding = async (view: Searched): Promise<Result> => {
      view.snapshot.acquire();
      try {
        return await work(view);
      } finally {
        view.snapshot.release();
      }
    };
    const { target, part } = request;
    if (part?.contextId !== undefined) return this.held.use(part.contextId, part.keepAliveMs, holding);
    return await holding(currentView(await this.shards.find(target)));
  }

  private inputOf({ shard, scroll }: Searched, { body, nowMs, fetch, part }: ShardQueryRequest): QueryInput {
    const receivedMs = this.node.runtime.clock.now();
    if (scroll?.first !== undefined) {
      return {
        ...scroll.first.input,
        fetch,
        printsHits: false,
        receivedMs,
        page: { isFirst: false, last: scroll.last },
      };
    }
    const { state } = this.node.view;
    return {
      index: qualifiedName(part?.clusterAlias, shard.id.index),
      position: { number: shard.id.shard, count: shard.context.settings().get(layoutSettings.shards) },
      body,
      nowMs,
      place: part?.place,
      boost: part?.boost,
      filter: part?.filter,
      aliases: mayQueryNames(body) || mayQueryNames(part?.filter) ? groupNamesOf(state, shard.id.index) : undefined,
      totals: part?.totals,
      statsGroups: part?.statsGroups ?? [],
      forbidsExpensiveQueries: !clusterSettings(state).get(searchSettings.allowsExpensiveQueries),
      fetch,
      printsHits: part?.printsHits ?? false,
      receivedMs,
      page: scroll && { isFirst: true, last: scroll.last },
    };
  }
}

async function runQuery(
  view: Searched,
  input: QueryInput,
  cancellation: Cancellation | undefined,
): Promise<ShardQueryResponse> {
  const { segments, snapshot, schema, scroll } = view;
  const output = await segments.run('query', input, snapshot.acquire(), { schema, cancellation });
  const { hits, hitsJson, profile, last } = output;
  const response = {
    total: output.total,
    maxScore: output.maxScore,
    ranked: output.ranked,
    hits: hits === undefined ? [] : unpackHits(hits),
    hitsJson: hitsJson && asBuffer(hitsJson),
    aggregations: output.aggregations,
    suggestions: output.suggestions,
    timedOut: output.timedOut,
    terminatedEarly: output.terminatedEarly,
    profile: profile && withShardId(profile, view, input),
  };
  if (scroll === undefined) return response;
  scroll.first ??= { input, total: output.total, maxScore: output.maxScore };
  scroll.last = last ?? scroll.last;
  return { ...response, total: scroll.first.total, maxScore: scroll.first.maxScore };
}

function withShardId(profile: string, { shard }: Searched, { index }: QueryInput): string {
  const id = `[${shard.context.view.localNode.id}][${index}][${shard.id.shard}]`;
  return `{"id":${JSON.stringify(id)},${profile.slice(1)}`;
}

function mayQueryNames(json: string | undefined): boolean {
  return json?.includes('_index') === true;
}

function mayCache({ shard }: ShardView, { part }: ShardQueryRequest): boolean {
  if (part === undefined || part.contextId !== undefined || part.totals !== undefined) return false;
  return part.useCache ?? shard.context.settings().get(shardSettings.cachesRequests);
}
