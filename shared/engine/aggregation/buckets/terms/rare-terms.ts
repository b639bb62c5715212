import type { Aggregation, CollectContext, Collector, Definition } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial } from '../../group.js';
import { readAtLeast } from '../../options.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import type { MergedBucket } from '../merged-bucket.js';
import type { SentTerm, ShardTerms } from './shard-terms.js';
import type { Term, TermStyle } from './term-style.js';
import type { TermsSchema } from './terms-request.js';
import { joinSchemas, readFieldTerms } from './terms.js';

const DOC_COUNT_MAX = 100;
const PRECISION_MIN = 0.00001;

/** Every term of the shard, since one that is common here must not pass for rare elsewhere. Only the rare have children. */
type RarePartial = (readonly [term: SentTerm, docCount: number, children?: GroupPartial])[];
type Bucket = MergedBucket<Term> & { readonly label: string | undefined };

export function parseRareTerms(definition: Definition): Aggregation<RarePartial, TermsSchema> {
  const { options, children } = definition;
  const kind = readFieldTerms(definition);
  const docCountMax = readAtLeast(options, 'max_doc_count', 1) ?? 1;
  if (docCountMax > DOC_COUNT_MAX) throw options.error(`[max_doc_count] must be smaller than ${DOC_COUNT_MAX}`);
  // The answer is exact, which meets any precision.
  if ((options.number('precision') ?? 1) < PRECISION_MIN)
    throw options.error('[precision] must be greater than 0.00001');
  return {
    children,
    collector: (context) => collector(kind.bind(context), docCountMax, children, context),
    reducer(schemas, context) {
      const { style, children: reducer } = joinSchemas(schemas, kind, children, context);
      return {
        resultType: style.type.replace('terms', 'rareterms'),
        reduce(partials) {
          const rare = merge(partials, style).filter(({ docCount }) => docCount <= docCountMax);
          context.countBuckets(rare.length);
          rare.sort((a, b) => a.docCount - b.docCount || style.compare(a.key, b.key));
          const buckets = rare.map(({ key, label, docCount, children: below }) => ({
            ...style.show(key, label),
            doc_count: docCount,
            aggregations: reducer.reduce(below),
          }));
          return { buckets };
        },
      };
    },
  };
}

function collector(
  terms: ShardTerms,
  docCountMax: number,
  children: AggregationGroup,
  context: CollectContext,
): Collector<RarePartial, TermsSchema> {
  const buckets = new KeyedBuckets({ ...terms, children }, context);
  return {
    schema: { values: terms.schema, children: buckets.children.schema },
    forLeaf: (leaf) => buckets.forLeaf(leaf),
    partial: (parent) =>
      buckets.under(parent).map((bucket) => {
        context.memory.reserveBucket(0);
        const [term, docCount] = [terms.describe(buckets.table.idOf(bucket)), buckets.docCount(bucket)];
        return docCount > docCountMax ? [term, docCount] : [term, docCount, buckets.childPartials(bucket)];
      }),
  };
}

function merge(partials: readonly RarePartial[], style: TermStyle): Bucket[] {
  const merged = new Map<Term, Bucket>();
  for (const [[portable, label], docCount, children] of partials.flat()) {
    const key = style.termOf(portable);
    const bucket = merged.get(key) ?? { key, label, docCount: 0, children: [] };
    bucket.docCount += docCount;
    if (children !== undefined) bucket.children.push(children);
    merged.set(key, bucket);
  }
  return [...merged.values()];
}
