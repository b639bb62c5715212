import type { Json } from '#shared/json/json.js';
import type { Aggregation, CollectContext, Collector, Definition } from '../../aggregation.js';
import type { AggregationGroup, GroupSchema } from '../../group.js';
import { BlockFilter, parseFilters } from './block-filter.js';
import { type BucketPartial, FixedBuckets } from './fixed-buckets.js';
import { keyedBy, reduceListed } from './listed-buckets.js';
import { readFilters } from './named-filters.js';

export function parseFiltersAggregation({ options, children }: Definition): Aggregation<BucketPartial[], GroupSchema> {
  const { names, filters } = readFilters(options);
  const otherKey = options.string('other_bucket_key');
  const hasOther = options.boolean('other_bucket') ?? otherKey !== undefined;
  const keys = names && hasOther ? [...names, otherKey ?? '_other_'] : names;
  const heads = Array.from({ length: filters.length + Number(hasOther) }, () => ({}));
  return {
    children,
    collector: (context) => collector(filters, hasOther, children, context),
    reducer(schemas, context) {
      const reducer = children.reducer(schemas, context);
      return {
        reduce(partials) {
          const buckets = reduceListed(heads, partials, reducer, context);
          return { buckets: keys === undefined ? buckets : keyedBy(keys, buckets) };
        },
      };
    },
  };
}

function collector(
  filters: readonly Json[],
  hasOther: boolean,
  children: AggregationGroup,
  context: CollectContext,
): Collector<BucketPartial[], GroupSchema> {
  const { workspace } = context.shard;
  const queries = parseFilters(filters, context);
  const buckets = new FixedBuckets(queries.length + Number(hasOther), children, context);
  const filter = new BlockFilter(context);
  const [hits, others] = [workspace.allocateBits(), workspace.allocateBits()];
  return {
    schema: buckets.children.schema,
    forLeaf(leaf) {
      const matchers = queries.map((query) => query.matcher(leaf));
      const collect = buckets.forLeaf(leaf);
      return (block) => {
        filter.load(block);
        workspace.copyBits(others, filter.offered);
        matchers.forEach((matcher, place) => {
          if (!filter.match(matcher, block.window, hits)) return;
          workspace.kernels.andNot(others, hits);
          collect(filter.keep(block, hits), place);
        });
        if (hasOther) collect(filter.keep(block, others), matchers.length);
      };
    },
    partial: (parent) => buckets.partials(parent),
  };
}
