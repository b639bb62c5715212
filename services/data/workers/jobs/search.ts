import type { RankedDoc, ShardQueryResponse } from '#proto/internal/data.js';
import type { SearchableShard } from '#shared/engine/query/context.js';
import { fetchHits } from '#shared/engine/fetch/fetch-phase.js';
import { OutOfTime, parseSearch, runQuery } from '#shared/engine/search/query-phase.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { JobContext } from '../job-context.js';
import { type PackedHits, packHits } from '../packed-hits.js';

export interface SearchInput {
  readonly index: string;
  readonly body: string;
  readonly nowMs: number;
}

export interface QueryInput extends SearchInput {
  readonly fetch: boolean;
  /** When the node got the request, by the wall clock. A timeout counts from there. */
  readonly receivedMs: number;
}

export type QueryOutput = Omit<ShardQueryResponse, 'hits' | 'contextId'> & { readonly hits: PackedHits };

export function query(input: QueryInput, context: JobContext): QueryOutput {
  const spec = parseSearchBody(input.body);
  const shard = shardOf(input, context, spec.timeoutMs === undefined ? undefined : input.receivedMs + spec.timeoutMs);
  const search = parseSearch(shard, spec);
  const result = runQuery(search, spec);
  if (!input.fetch) return { ...result, hits: packHits([]) };
  return { ...result, ranked: [], hits: packHits(fetchHits(search, spec.fetch, result.ranked.slice(spec.from))) };
}

export function fetch(input: SearchInput & { readonly docs: readonly RankedDoc[] }, context: JobContext): PackedHits {
  const spec = parseSearchBody(input.body);
  return packHits(fetchHits(parseSearch(shardOf(input, context, undefined), spec), spec.fetch, input.docs));
}

function shardOf({ index, nowMs }: SearchInput, context: JobContext, deadlineMs: number | undefined): SearchableShard {
  const { leaves, workspace } = context;
  const mapping = context.mapping();
  const checkpoint = (): void => {
    context.checkpoint();
    if (deadlineMs !== undefined && Date.now() >= deadlineMs) throw new OutOfTime();
  };
  return { index, mapping, settings: mapping.settings, leaves, workspace, nowMs, checkpoint };
}
