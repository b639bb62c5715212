// The documents that a significant term is compared with.
import type { Json } from '#shared/json/json.js';
import { booleanQuery } from '../../../query/compound/bool.js';
import { QueryContext } from '../../../query/context.js';
import { everything, type Query } from '../../../query/query.js';
import { constantTermQuery } from '../../../query/term-level/term.js';
import type { Leaf } from '../../../segment/leaf.js';
import type { BlockCollector, CollectContext } from '../../aggregation.js';
import { AggregationGroup } from '../../group.js';
import { collectMatches } from '../../passes.js';
import { aside } from '../../values/derived-reader.js';
import { parseFilters } from '../fixed/block-filter.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import type { ShardTerms } from './shard-terms.js';

/** It can be asked once all passes have run. */
export interface Background {
  size(): number;
  /** How many of its documents have the term with this id. */
  countOf(id: number): number;
}

export interface BackgroundRequest {
  readonly filter: Json | undefined;
  readonly isWithinNested: boolean;
}

/** Counts all the terms in one more pass over their column. */
export function columnBackground(request: BackgroundRequest, terms: ShardTerms, context: CollectContext): Background {
  const [query, passing] = [queryOf(request, context), aside(context)];
  const buckets = new KeyedBuckets(
    { ...terms, children: new AggregationGroup([]) },
    { ...context, hasOneParent: true },
  );
  let size = 0;
  const collectorIn = (leaf: Leaf): BlockCollector => {
    const collect = buckets.forLeaf(leaf);
    return (block) => {
      size += block.count;
      collect(block);
    };
  };
  context.afterMatches(() => collectMatches(query, passing, collectorIn, request.isWithinNested));
  return { size: () => size, countOf: (id) => buckets.docCount(id) };
}

/** Asks the index of `field` about each term. Without a filter its statistics do, in which deleted documents count. */
export function indexBackground(
  request: BackgroundRequest,
  field: string,
  termOf: (id: number) => Uint8Array,
  context: CollectContext,
): Background {
  const { shard } = context;
  const [query, passing] = [queryOf(request, context), aside(context)];
  const lookup = new QueryContext({ ...shard, statistics: undefined });
  const isFiltered = request.filter !== undefined;

  function countMatches(...filter: Query[]): number {
    let count = 0;
    collectMatches(booleanQuery({ filter }), passing, () => (block) => (count += block.count));
    return count;
  }
  function countTerm(id: number): number {
    shard.checkpoint();
    const found = lookup.find(field, termOf(id));
    return isFiltered ? countMatches(query, constantTermQuery(field, found, 1)) : found.docFrequency;
  }
  let size = shard.leaves.reduce((sum, { segment }) => sum + segment.docCount, 0);
  if (isFiltered) context.afterMatches(() => (size = countMatches(query)));
  const counts: number[] = [];
  return { size: () => size, countOf: (id) => (counts[id] ??= shard.workspace.scoped(() => countTerm(id))) };
}

function queryOf({ filter }: BackgroundRequest, context: CollectContext): Query {
  return filter === undefined ? everything(1) : parseFilters([filter], context)[0];
}
