import { illegalArgument } from '#shared/errors/common.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../../../kernels/window.js';
import { NO_FLOOR } from '../../../query/matchers/matcher.js';
import type { Leaf } from '../../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type Definition, NONE } from '../../aggregation.js';
import { termKeys } from '../../keys/term-keys.js';
import { readAtLeast } from '../../options.js';
import { RowValues } from '../../values/row-values.js';
import { scoresIn } from '../../values/scores.js';
import { readValueOptions } from '../../values/value-options.js';
import { valueSource } from '../../values/value-source.js';
import { type Bucket, singleBucket, type SingleBucketAggregation } from './single-bucket.js';

const CANDIDATE_BYTES = 64;

interface Candidate {
  /** Within the shard. */
  readonly doc: number;
  readonly parent: number;
  readonly score: number;
  /** The id of its value, or `NONE`. */
  readonly key: number;
}

/** The best candidates so far, and some more. */
interface Sample {
  candidates: Candidate[];
  floor: number;
  offers: number;
}

/** No more than `docsMax` documents of a sample share a key. */
interface Diversity {
  readonly keys: RowValues;
  readonly docsMax: number;
}

/** A bucket of each shard's best-scoring documents. */
export function parseSampler(definition: Definition): SingleBucketAggregation {
  return sampling(definition, () => undefined);
}

export function parseDiversifiedSampler(definition: Definition): SingleBucketAggregation {
  const { options } = definition;
  const values = readValueOptions(options);
  const docsMax = readAtLeast(options, 'max_docs_per_value', 1) ?? 1;
  options.choice('execution_hint', ['map', 'global_ordinals', 'bytes_hash']);
  return sampling(definition, (context) => {
    const source = valueSource(values, 'text', context);
    return { keys: new RowValues(source.reader, context, termKeys(source, context)), docsMax };
  });
}

function sampling(
  { options, children }: Definition,
  diversityIn: (context: CollectContext) => Diversity | undefined,
): SingleBucketAggregation {
  const size = readAtLeast(options, 'shard_size', 1) ?? 100;
  return singleBucket(children, (context, bucket) => {
    const sampler = new Sampler(size, diversityIn(context), context);
    context.afterMatches(() => sampler.replay(bucket));
    return (leaf) => sampler.forLeaf(leaf);
  });
}

class Sampler {
  private readonly samples = new Map<number, Sample>();

  constructor(
    private readonly size: number,
    private readonly diversity: Diversity | undefined,
    private readonly context: CollectContext,
  ) {}

  forLeaf(leaf: Leaf): BlockCollector {
    const scoreOf = scoresIn(leaf, this.context);
    const keys = this.diversity?.keys;
    const loadKeys = keys?.forLeaf(leaf);
    return (block) => {
      const { window, count, docs, buckets } = block;
      loadKeys?.(block);
      for (let i = 0; i < count; i++) {
        const doc = (window << WINDOW_SHIFT) + docs[i];
        this.offer(leaf.base + doc, buckets[i], scoreOf(doc), keys ? soleKey(keys, i) : NONE);
      }
    };
  }

  replay(bucket: Bucket): void {
    const { shard } = this.context;
    const chosen = [...this.samples.values()].flatMap((sample) => this.trim(sample)).sort((a, b) => a.doc - b.doc);
    for (const leaf of shard.leaves) {
      const own = chosen.filter(({ doc }) => doc >= leaf.base && doc < leaf.base + leaf.segment.docCount);
      if (own.length > 0) shard.workspace.scoped(() => this.feed(own, leaf, bucket.forLeaf(leaf)));
    }
  }

  private offer(doc: number, parent: number, score: number, key: number): void {
    let sample = this.samples.get(parent);
    if (sample === undefined) this.samples.set(parent, (sample = { candidates: [], floor: NO_FLOOR, offers: 0 }));
    if (score <= sample.floor) return;
    if (sample.offers++ < 2 * this.size) this.context.memory.reserve(CANDIDATE_BYTES);
    if (sample.candidates.push({ doc, parent, score, key }) === 2 * this.size)
      sample.floor = this.trim(sample).at(this.size - 1)?.score ?? NO_FLOOR;
  }

  private trim(sample: Sample): Candidate[] {
    const ranked = sample.candidates.sort((a, b) => b.score - a.score || a.doc - b.doc);
    const eligible = this.diversity === undefined ? ranked : firstOfEachKey(ranked, this.diversity.docsMax);
    return (sample.candidates = eligible.slice(0, this.size));
  }

  private feed(chosen: readonly Candidate[], { base }: Leaf, collect: BlockCollector): void {
    const { keptDocs: docs, keptParents: buckets } = this.context.scratch;
    const bucketLimit = 1 + chosen.reduce((most, { parent }) => Math.max(most, parent), 0);
    const windowOf = (index: number): number => (chosen[index].doc - base) >>> WINDOW_SHIFT;
    for (let next = 0; next < chosen.length;) {
      const window = windowOf(next);
      let count = 0;
      for (; next < chosen.length && count < WINDOW_DOCS && windowOf(next) === window; next++) {
        docs[count] = (chosen[next].doc - base) & (WINDOW_DOCS - 1);
        buckets[count++] = chosen[next].parent;
      }
      this.context.shard.checkpoint();
      collect({ window, count, docs, buckets, bucketLimit, soleBucket: NONE });
    }
  }
}

function soleKey({ starts, values }: RowValues, row: number): number {
  const count = starts[row + 1] - starts[row];
  if (count > 1) throw illegalArgument('[diversified_sampler] needs at most one value in each document');
  return count === 0 ? NONE : values[starts[row]];
}

function firstOfEachKey(candidates: readonly Candidate[], docsMax: number): Candidate[] {
  const counts = new Map<number, number>();
  return candidates.filter(({ key }) => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier < docsMax;
  });
}
