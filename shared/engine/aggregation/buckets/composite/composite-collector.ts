import type { JsonScalar } from '#shared/json/json.js';
import type { Numeric } from '../../../numeric.js';
import type { Leaf } from '../../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type Collector, NONE } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial, GroupSchema } from '../../group.js';
import type { TermKeys } from '../../keys/keys.js';
import { OrdinalKeys } from '../../keys/ordinal-keys.js';
import { type Tuple, TupleKeys } from '../../keys/tuple-keys.js';
import type { ValueSchema } from '../../values/value-schema.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import { leastOf } from '../order.js';
import { type SentTerm, sentTerm } from '../terms/shard-terms.js';
import { compareTerms } from '../terms/term-style.js';
import { type BoundSource, type KeySource, parseKey } from './sources.js';

export interface CompositeRequest {
  readonly sources: readonly KeySource[];
  readonly size: number;
  /** A part for each source. */
  readonly after: readonly (JsonScalar | undefined)[] | undefined;
  readonly children: AggregationGroup;
}

export type CompositeSchema = readonly [sources: readonly ValueSchema[], children: GroupSchema];
export type CompositePartial = (readonly [
  key: readonly (SentTerm | null)[],
  docCount: number,
  children: GroupPartial,
])[];

/** Below 0 if the key with this id comes first. */
type Versus = (id: number) => number;

/** Gathers the first `size` keys after `after`. Once it has that many, a key beyond them all gets no bucket. */
export class CompositeCollector implements Collector<CompositePartial, CompositeSchema> {
  readonly schema: CompositeSchema;
  private readonly bound: readonly BoundSource[];
  private readonly versusAfter: readonly Versus[] | undefined;
  private readonly tuples: TupleKeys;
  private readonly buckets: KeyedBuckets;
  /** The first `size` of the tuples with ids below `ranked`, in order. */
  private leaders: { id: number; tuple: Tuple }[] = [];
  private ranked = 0;

  constructor(
    private readonly request: CompositeRequest,
    context: CollectContext,
  ) {
    const { sources, after, children } = request;
    const bound = (this.bound = sources.map((source) => source.bind(context)));
    this.versusAfter = after?.map((given, i) => versus(given, sources[i], bound[i]));
    const parts = bound.map(({ source, keys }, i) => ({
      reader: source.reader,
      keys,
      keepsMissing: sources[i].missingSign !== undefined,
    }));
    const keys = (this.tuples = new TupleKeys(parts, context, (tuple) => this.admits(tuple)));
    this.buckets = new KeyedBuckets({ reader: keys.reader, keys, accepts: undefined, children }, context);
    this.schema = [bound.map(({ source }) => source.schema), this.buckets.children.schema];
  }

  forLeaf(leaf: Leaf): BlockCollector {
    return this.buckets.forLeaf(leaf);
  }

  partial(parent: number): CompositePartial {
    const { bound, buckets } = this;
    if (parent === NONE) return [];
    this.rank();
    return this.leaders.map(({ id, tuple }) => {
      const key = bound.map(({ source, keys }, i) =>
        tuple[i] === NONE ? null : sentTerm(keys.termOf(tuple[i]), source),
      );
      const bucket = buckets.table.find(parent, id);
      return [key, buckets.docCount(bucket), buckets.childPartials(bucket)];
    });
  }

  private admits(tuple: Tuple): boolean {
    const { size } = this.request;
    if (this.tuples.limit >= this.ranked + size) this.rank();
    if (this.leaders.length === size && this.compare(tuple, this.leaders[size - 1].tuple) > 0) return false;
    const { versusAfter } = this;
    if (versusAfter === undefined) return true;
    let order = 0;
    for (let i = 0; i < tuple.length && order === 0; i++) order = versusAfter[i](tuple[i]);
    return order > 0;
  }

  private rank(): void {
    const { leaders, tuples } = this;
    for (; this.ranked < tuples.limit; this.ranked++)
      leaders.push({ id: this.ranked, tuple: tuples.tupleOf(this.ranked) });
    this.leaders = leastOf(leaders, this.request.size, (a, b) => this.compare(a.tuple, b.tuple));
  }

  private compare(a: Tuple, b: Tuple): number {
    for (let i = 0; i < a.length; i++) {
      if (a[i] === b[i]) continue;
      const { sign, missingSign = 0 } = this.request.sources[i];
      if (a[i] === NONE || b[i] === NONE) return a[i] === NONE ? missingSign : -missingSign;
      return sign * this.bound[i].keys.compare(a[i], b[i]);
    }
    return 0;
  }
}

function versus(given: JsonScalar | undefined, source: KeySource, bound: BoundSource): Versus {
  const { sign, missingSign = 0 } = source;
  if (given === undefined) return (id) => (id === NONE ? 0 : -missingSign);
  const compare = comparerTo(parseKey(given, source, bound), bound.keys);
  return (id) => (id === NONE ? missingSign : sign * compare(id));
}

function comparerTo(term: Buffer | Numeric, keys: TermKeys): Versus {
  if (typeof term !== 'object') return (id) => compareTerms(keys.termOf(id) as Numeric, term);
  if (!(keys instanceof OrdinalKeys)) return (id) => (keys.termOf(id) as Buffer).compare(term);
  const rank = keys.rankOfTerm(term);
  return (id) => keys.rankOf(id) - rank;
}
