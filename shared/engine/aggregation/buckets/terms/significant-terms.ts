import type { Aggregation, CollectContext, Definition } from '../../aggregation.js';
import { readAtLeast } from '../../options.js';
import { Double } from '../../result.js';
import type { MergedBucket } from '../merged-bucket.js';
import { leastOf } from '../order.js';
import { type Background, type BackgroundRequest, columnBackground } from './background.js';
import type { ShardTerms } from './shard-terms.js';
import { readHeuristic } from './significance.js';
import { SignificantCollector, type SignificantPartial, type SignificantRequest } from './significant-collector.js';
import type { Term, TermStyle } from './term-style.js';
import { defaultShardSize, readHints, type TermsSchema } from './terms-request.js';
import { joinSchemas, readFieldTerms, type TermKind } from './terms.js';

interface Bucket extends MergedBucket<Term> {
  readonly label: string | undefined;
  backgroundCount: number;
}

/** What the terms are, and how they are counted in the background. */
interface SignificantKind extends Pick<TermKind, 'style'> {
  bind(context: CollectContext, wanted: BackgroundRequest): { terms: ShardTerms; background: Background };
}

export type SignificantAggregation = Aggregation<SignificantPartial, TermsSchema>;

export function parseSignificantTerms(definition: Definition): SignificantAggregation {
  const kind = readFieldTerms(definition);
  readHints(definition.options);
  return significantTerms(definition, {
    style: (schemas) => kind.style(schemas),
    bind(context, wanted) {
      const terms = kind.bind(context);
      return { terms, background: columnBackground(wanted, terms, context) };
    },
  });
}

export function significantTerms(definition: Definition, kind: SignificantKind): SignificantAggregation {
  const { options, children, ancestors } = definition;
  const size = readAtLeast(options, 'size', 1) ?? 10;
  const minDocCount = readAtLeast(options, 'min_doc_count', 0) ?? 3;
  const wanted: BackgroundRequest = {
    filter: options.object('background_filter'),
    isWithinNested: ancestors.lastIndexOf('nested') > ancestors.lastIndexOf('reverse_nested'),
  };
  const request: SignificantRequest = {
    children,
    heuristic: readHeuristic(options),
    shardSize: Math.max(size, readAtLeast(options, 'shard_size', 1) ?? 2 * defaultShardSize(size)),
    shardMinDocCount: Math.min(minDocCount, readAtLeast(options, 'shard_min_doc_count', 0) ?? 0),
  };
  return {
    children,
    collector(context) {
      const { terms, background } = kind.bind(context, wanted);
      return new SignificantCollector(request, terms, background, context);
    },
    reducer(schemas, context) {
      const { style, children: reducer } = joinSchemas(schemas, kind, children, context);
      return {
        resultType: `sig${style.type}`,
        reduce(partials) {
          const total = partials.reduce((sum, partial) => sum + partial.size, 0);
          const backgroundSize = partials.reduce((sum, partial) => sum + partial.backgroundSize, 0);
          const scoreOf = ({ docCount, backgroundCount }: Bucket): number =>
            request.heuristic({ count: docCount, size: total }, { count: backgroundCount, size: backgroundSize });
          const eligible = merge(partials, style).filter(
            (bucket) => bucket.docCount >= minDocCount && scoreOf(bucket) > 0,
          );
          const top = leastOf(eligible, size, (a, b) => scoreOf(b) - scoreOf(a) || style.compare(a.key, b.key));
          context.countBuckets(top.length);
          const buckets = top.map((bucket) => ({
            ...style.show(bucket.key, bucket.label),
            doc_count: bucket.docCount,
            score: new Double(scoreOf(bucket)),
            bg_count: bucket.backgroundCount,
            aggregations: reducer.reduce(bucket.children),
          }));
          return { doc_count: total, bg_count: backgroundSize, buckets };
        },
      };
    },
  };
}

function merge(partials: readonly SignificantPartial[], style: TermStyle): Bucket[] {
  const merged = new Map<Term, Bucket>();
  for (const [[portable, label], count, backgroundCount, children] of partials.flatMap(({ buckets }) => buckets)) {
    const key = style.termOf(portable);
    const bucket = merged.get(key) ?? { key, label, docCount: 0, backgroundCount: 0, children: [] };
    bucket.docCount += count;
    bucket.backgroundCount += backgroundCount;
    bucket.children.push(children);
    merged.set(key, bucket);
  }
  return [...merged.values()];
}
