import type { JsonObject } from '#shared/json/json.js';
import { QueryContext, type SearchableShard } from '../../query/context.js';
import { parseQuery } from '../../query/registry.js';
import { forEachLeaf, forEachMatch } from '../../search/scan.js';
import { testWorkspace } from '../../testing/memory-files.js';
import type { MemoryIndex } from '../../testing/memory-index.js';
import { reduceAggregations, type ReduceOptions } from '../reduce.js';
import { ShardAggregations } from '../shard.js';

export const NOW_MS = Date.UTC(2020, 0, 10, 12);

export interface Search extends ReduceOptions {
  readonly query?: JsonObject;
  readonly checkpoint?: () => void;
}

/** The reply's JSON, with each index as one shard of the search. They are named `index-0`, `index-1` and so on. */
export function aggregate(indices: readonly MemoryIndex[], aggs: JsonObject, search: Search = {}): string {
  const { checkpoint = (): void => {} } = search;
  const partials = indices.map(({ mapping, settings, leaves }, i) => {
    const workspace = testWorkspace();
    const shard = { index: `index-${i}`, mapping, settings, leaves, workspace, nowMs: NOW_MS, checkpoint };
    return workspace.scoped(() => collect(shard, aggs, search.query));
  });
  return reduceAggregations(aggs, partials, search);
}

function collect(shard: SearchableShard, aggs: JsonObject, query: JsonObject | undefined): string {
  const parsed = parseQuery(query, new QueryContext(shard));
  const aggregations = new ShardAggregations(aggs, shard, parsed);
  forEachLeaf(shard.leaves, parsed, (leaf, matcher) => {
    forEachMatch(shard, leaf, matcher, aggregations.forLeaf(leaf));
  });
  aggregations.endMatches();
  return aggregations.finish();
}
