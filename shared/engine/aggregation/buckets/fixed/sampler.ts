import { WINDOW_DOCS, WINDOW_SHIFT } from '../../../kernels/window.js';
import { NO_FLOOR } from '../../../query/matchers/matcher.js';
import type { Leaf } from '../../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type Definition, NONE } from '../../aggregation.js';
import { readAtLeast } from '../../options.js';
import { scoresIn } from '../../values/scores.js';
import { type Bucket, singleBucket, type SingleBucketAggregation } from './single-bucket.js';

const CANDIDATE_BYTES = 64;

interface Candidate {
  /** Within the shard. */
  readonly doc: number;
  readonly parent: number;
  readonly score: number;
}

/** The best candidates so far, and some more. */
interface Sample {
  readonly candidates: Candidate[];
  floor: number;
}

/** A bucket of each shard's best-scoring documents. */
export function parseSampler({ options, children }: Definition): SingleBucketAggregation {
  const size = readAtLeast(options, 'shard_size', 1) ?? 100;
  return singleBucket(children, (context, bucket) => {
    const sampler = new Sampler(size, context);
    context.afterMatches(() => sampler.replay(bucket));
    return (leaf) => sampler.forLeaf(leaf);
  });
}

class Sampler {
  private readonly samples = new Map<number, Sample>();

  constructor(
    private readonly size: number,
    private readonly context: CollectContext,
  ) {}

  forLeaf(leaf: Leaf): BlockCollector {
    const scoreOf = scoresIn(leaf, this.context);
    return ({ window, count, docs, buckets }) => {
      for (let i = 0; i < count; i++) {
        const doc = (window << WINDOW_SHIFT) + docs[i];
        this.offer(leaf.base + doc, buckets[i], scoreOf(doc));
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

  private offer(doc: number, parent: number, score: number): void {
    let sample = this.samples.get(parent);
    if (sample === undefined) this.samples.set(parent, (sample = { candidates: [], floor: NO_FLOOR }));
    if (score <= sample.floor) return;
    if (sample.floor === NO_FLOOR) this.context.memory.reserve(CANDIDATE_BYTES);
    if (sample.candidates.push({ doc, parent, score }) === 2 * this.size)
      sample.floor = this.trim(sample)[this.size - 1].score;
  }

  private trim({ candidates }: Sample): Candidate[] {
    candidates.sort((a, b) => b.score - a.score || a.doc - b.doc).splice(this.size);
    return candidates;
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
