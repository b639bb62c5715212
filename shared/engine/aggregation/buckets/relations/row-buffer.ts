import { WINDOW_DOCS, WINDOW_SHIFT } from '../../../kernels/window.js';
import { type BlockCollector, type CollectContext, type DocBlock, NONE } from '../../aggregation.js';

/** Makes blocks of documents that come one at a time, ascending, and need not lie in one window. */
export class RowBuffer {
  private readonly docs: Uint16Array;
  private readonly buckets: Int32Array;
  private window = NONE;
  private count = 0;
  private bucketLimit = 0;
  private soleBucket = NONE;

  constructor(
    private readonly context: CollectContext,
    private readonly collect: BlockCollector,
  ) {
    this.docs = context.scratch.keptDocs;
    this.buckets = context.scratch.keptParents;
  }

  /** Says what buckets the coming rows have. */
  begin({ bucketLimit, soleBucket }: Pick<DocBlock, 'bucketLimit' | 'soleBucket'>): void {
    this.bucketLimit = bucketLimit;
    this.soleBucket = soleBucket;
  }

  /** `doc` is numbered within the leaf. */
  add(doc: number, bucket: number): void {
    if (doc >>> WINDOW_SHIFT !== this.window || this.count === WINDOW_DOCS) this.flush();
    this.window = doc >>> WINDOW_SHIFT;
    this.docs[this.count] = doc % WINDOW_DOCS;
    this.buckets[this.count++] = bucket;
  }

  flush(): void {
    const { window, count, docs, buckets, bucketLimit, soleBucket } = this;
    if (count === 0) return;
    this.count = 0;
    this.context.shard.checkpoint();
    this.collect({ window, count, docs, buckets, bucketLimit, soleBucket });
  }
}
