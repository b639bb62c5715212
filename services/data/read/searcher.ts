import type { ShardFetchRequest, ShardQueryRequest, ShardQueryResponse } from '#proto/internal/data.js';
import type { Schema } from '#proto/internal/storage.js';
import type { Hit } from '#proto/v1/search.js';
import { rejected } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Cancellation } from '#shared/rpc/service.js';
import type { Runtime, Timer } from '#shared/runtime/runtime.js';
import type { LocalShard } from '../shard/local-shard.js';
import type { SegmentSet } from '../shard/segment-set.js';
import type { Snapshot } from '../shard/snapshot.js';
import type { SearchInput } from '../workers/jobs/search.js';
import { unpackHits } from '../workers/packed-hits.js';

const CONTEXT_LIFE_MS = 60_000;
const CONTEXTS_MAX = 20_000;

/** What a fetch needs of its query. */
interface SearchContext {
  readonly shard: LocalShard;
  readonly segments: SegmentSet;
  readonly snapshot: Snapshot;
  readonly schema: Schema;
  readonly input: SearchInput;
}

/** Runs the two phases of a search on this node's shards, and holds each snapshot from the one to the other. */
export class Searcher {
  private readonly contexts = new Map<string, SearchContext & { readonly expiry: Timer }>();
  private readonly prefix: string;
  private count = 0;

  constructor(private readonly runtime: Runtime) {
    this.prefix = runtime.random.uuid();
  }

  async query(
    shard: LocalShard,
    { body, nowMs, fetch }: ShardQueryRequest,
    cancellation: Cancellation | undefined,
  ): Promise<ShardQueryResponse> {
    if (this.contexts.size >= CONTEXTS_MAX) throw rejected(`more than [${CONTEXTS_MAX}] searches are waiting to fetch`);
    const { segments } = shard.activeEngine();
    const { meters } = shard.context.activity;
    const schema = shard.context.schema();
    const input = { index: shard.id.index, body, nowMs, fetch, receivedMs: this.runtime.clock.now() };
    const snapshot = segments.acquire();
    try {
      const output = await meters.queries.measure(() =>
        segments.run('query', input, snapshot.acquire(), { schema, cancellation }),
      );
      const contextId =
        output.ranked.length === 0 ? undefined : this.keep({ shard, segments, snapshot, schema, input });
      if (fetch) meters.fetches.add(1, 0);
      return { ...output, hits: unpackHits(output.hits), contextId };
    } finally {
      snapshot.release();
    }
  }

  async fetch({ contextId, docs }: ShardFetchRequest): Promise<Hit[]> {
    const context = this.contexts.get(contextId);
    try {
      if (docs.length === 0) return [];
      if (context === undefined)
        throw new PleiadError(404, 'search_context_missing_exception', `No search context found for id [${contextId}]`);
      const { shard, segments, snapshot, schema, input } = context;
      const { fetches } = shard.context.activity.meters;
      return unpackHits(
        await fetches.measure(() => segments.run('fetch', { ...input, docs }, snapshot.acquire(), { schema })),
      );
    } finally {
      this.release(contextId);
    }
  }

  close(): void {
    for (const id of this.contexts.keys()) this.release(id);
  }

  private keep(context: SearchContext): string {
    const id = `${this.prefix}${this.count++}`;
    context.snapshot.acquire();
    context.shard.context.activity.counts.openSearchContexts++;
    this.contexts.set(id, { ...context, expiry: this.runtime.clock.after(CONTEXT_LIFE_MS, () => this.release(id)) });
    return id;
  }

  private release(id: string): void {
    const context = this.contexts.get(id);
    if (context === undefined) return;
    this.contexts.delete(id);
    context.expiry.cancel();
    context.shard.context.activity.counts.openSearchContexts--;
    context.snapshot.release();
  }
}
