import { LRUCache } from 'lru-cache';
import type { ShardQueryResponse } from '#proto/internal/data.js';
import type { LocalShard } from '../shard/local-shard.js';
import type { SearchInput } from '../workers/jobs/search.js';
import type { ShardView } from './shard-view.js';

/** Roughly what an entry, a hit or a ranked document takes beside its text. */
const OBJECT_BYTES = 256;

/**
 * A body whose result may differ from one run to the next: it speaks of `now`, has a script, or has a `function_score`,
 * which may be random or decay from now. An escaped letter could spell any of these. A false alarm costs only a search.
 */
const MAY_VARY = /\bnow\b|script"|"function_score"|"wrapper"|\\u00[5-7]/;

interface Entry {
  readonly shard: LocalShard;
  readonly response: ShardQueryResponse;
  readonly bytes: number;
}

/** The answers to recent searches of each shard's current snapshot. */
export class RequestCache {
  private readonly shards = new Map<LocalShard, { readonly version: string; readonly keys: Set<string> }>();
  private readonly entries: LRUCache<string, Entry>;

  constructor(limitBytes: number) {
    this.entries = new LRUCache({
      maxSize: Math.max(1, limitBytes),
      maxEntrySize: Math.max(1, Math.floor(limitBytes / 8)),
      sizeCalculation: ({ bytes }) => bytes,
      dispose: ({ shard, bytes }, key, reason) => {
        const { counts } = shard.context.activity;
        counts.requestCacheBytes -= bytes;
        if (reason === 'evict') counts.requestCacheEvictions++;
        this.shards.get(shard)?.keys.delete(key);
      },
    });
  }

  /** Callers share what it returns, and must not change it. */
  async answer(
    view: ShardView,
    input: SearchInput,
    run: () => Promise<ShardQueryResponse>,
  ): Promise<ShardQueryResponse> {
    if (MAY_VARY.test(input.body) || MAY_VARY.test(input.filter ?? '')) return run();
    const { shard, snapshot, schema } = view;
    const { counts } = shard.context.activity;
    const version = `${snapshot.id} ${schema.key}`;
    if (this.shards.get(shard)?.version !== version) {
      this.clear(shard);
      this.shards.set(shard, { version, keys: new Set() });
    }
    const key = keyOf(version, input);
    const cached = this.entries.get(key);
    counts[cached === undefined ? 'requestCacheMisses' : 'requestCacheHits']++;
    if (cached !== undefined) return cached.response;

    const response = await run();
    const current = this.shards.get(shard);
    if (response.timedOut || response.profile !== undefined || current?.version !== version) return response;
    const entry = { shard, response, bytes: key.length + sizeOf(response) };
    this.entries.set(key, entry);
    if (this.entries.has(key)) {
      current.keys.add(key);
      counts.requestCacheBytes += entry.bytes;
    }
    return response;
  }

  clear(shard: LocalShard): void {
    for (const key of this.shards.get(shard)?.keys ?? []) this.entries.delete(key);
    this.shards.delete(shard);
  }

  clearAllBut(open: Iterable<LocalShard>): void {
    const kept = new Set(open);
    for (const shard of this.shards.keys()) if (!kept.has(shard)) this.clear(shard);
  }
}

/** Everything that the search is given, but for the time. */
function keyOf(version: string, input: SearchInput): string {
  return `${version} ${JSON.stringify({ ...input, nowMs: undefined, receivedMs: undefined })}`;
}

function sizeOf(response: ShardQueryResponse): number {
  return [response, ...response.hits, ...response.ranked].reduce((sum, part) => sum + bytesOf(part), 0);
}

function bytesOf(object: object): number {
  const lengths = Object.values(object).map((value: unknown) =>
    typeof value === 'string' || value instanceof Uint8Array ? value.length : 0,
  );
  return lengths.reduce((sum, length) => sum + length, OBJECT_BYTES);
}
