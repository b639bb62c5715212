import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import type { Aggregation, CollectContext, Collector, Definition } from '../../aggregation.js';
import type { AggregationGroup, GroupSchema } from '../../group.js';
import { BlockFilter, parseFilters } from './block-filter.js';
import { type BucketPartial, FixedBuckets, reduceBucket } from './fixed-buckets.js';
import { readFilters } from './named-filters.js';

const FILTERS_MAX = 100;

/** Two filters, by their places. A filter paired with itself stands alone. */
type Pair = readonly [first: number, second: number];
/** The buckets that have documents, each with its pair's place. */
type MatrixPartial = (readonly [place: number, bucket: BucketPartial])[];

export function parseAdjacencyMatrix({ options, children }: Definition): Aggregation<MatrixPartial, GroupSchema> {
  const { names, filters } = readFilters(options);
  if (names === undefined) throw options.error('[filters] must be an object');
  if (names.length > FILTERS_MAX) {
    throw illegalArgument(
      `Number of filters is too large, must be less than or equal to: [${FILTERS_MAX}] but was [${names.length}].`,
    );
  }
  const separator = options.string('separator') ?? '&';
  const pairs = names.flatMap((_, first) => names.slice(first).map((_, i): Pair => [first, first + i]));
  const keys = pairs.map(([first, second]) => names[first] + (first === second ? '' : separator + names[second]));
  return {
    children,
    collector: (context) => collector(filters, pairs, children, context),
    reducer(schemas, context) {
      const reducer = children.reducer(schemas, context);
      return {
        reduce(partials) {
          const found = new Map<number, BucketPartial[]>();
          for (const [place, bucket] of partials.flat()) found.set(place, [...(found.get(place) ?? []), bucket]);
          context.countBuckets(found.size);
          const sorted = [...found].sort(([a], [b]) => (keys[a] < keys[b] ? -1 : 1));
          return { buckets: sorted.map(([place, sent]) => ({ key: keys[place], ...reduceBucket(sent, reducer) })) };
        },
      };
    },
  };
}

function collector(
  filters: readonly Json[],
  pairs: readonly Pair[],
  children: AggregationGroup,
  context: CollectContext,
): Collector<MatrixPartial, GroupSchema> {
  const { workspace } = context.shard;
  const queries = parseFilters(filters, context);
  const buckets = new FixedBuckets(pairs.length, children, context);
  const filter = new BlockFilter(context);
  const hits = queries.map(() => workspace.allocateBits());
  const both = workspace.allocateBits();
  return {
    schema: buckets.children.schema,
    forLeaf(leaf) {
      const matchers = queries.map((query) => query.matcher(leaf));
      const collect = buckets.forLeaf(leaf);
      return (block) => {
        filter.load(block);
        const hasHits = matchers.map((matcher, i) => filter.match(matcher, block.window, hits[i]));
        pairs.forEach(([first, second], place) => {
          if (!hasHits[first] || !hasHits[second]) return;
          context.shard.checkpoint();
          workspace.copyBits(both, hits[first]);
          if (workspace.kernels.and(both, hits[second]) !== 0) collect(filter.keep(block, both), place);
        });
      };
    },
    partial: (parent) =>
      [...pairs.keys()]
        .filter((place) => buckets.docCount(parent, place) > 0)
        .map((place) => [place, buckets.partial(parent, place)]),
  };
}
