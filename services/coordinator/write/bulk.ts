import type { ShardWriteResponse } from '#proto/internal/data.js';
import { type Failure, ShardCounts } from '#proto/v1/common.js';
import { type WriteItem, type WriteItemResult, WriteResult } from '#proto/v1/documents.js';

/** A no-op is sent to no copy. */
const NO_COPIES = ShardCounts.create();
/** The numbers are Elasticsearch's for "any version" and "no sequence number". */
const DROPPED = { result: WriteResult.NOOP, version: -3, seqNo: -2, shards: NO_COPIES };

/** The items of one request on their way. An item is pending until it has a result. */
export class Bulk {
  /** A step that changes an item replaces it, since the caller still holds the original. */
  readonly items: WriteItem[];
  readonly results: WriteItemResult[];

  constructor(items: readonly WriteItem[]) {
    this.items = [...items];
    this.results = new Array<WriteItemResult>(items.length);
  }

  forEachPending(visit: (item: WriteItem, slot: number) => void): void {
    for (let slot = 0; slot < this.items.length; slot++) {
      if (this.results[slot] === undefined) visit(this.items[slot], slot);
    }
  }

  fail(slot: number, failure: Failure): void {
    this.resultFor(slot).failure = failure;
  }

  /** A pipeline has dropped the item's document. */
  drop(slot: number): void {
    Object.assign(this.resultFor(slot), DROPPED);
  }

  /** Takes in a shard's answer for the items in `slots`. */
  settle(slots: readonly number[], { outcome, shards, forcedRefresh }: ShardWriteResponse): void {
    if (outcome === undefined) throw new Error('a shard answered a write without an outcome');
    let seqNo = outcome.firstSeqNo;
    let nextListed = 0;
    for (let place = 0; place < slots.length; place++) {
      const listed = outcome.items.at(nextListed)?.slot === place ? outcome.items[nextListed++] : undefined;
      if (listed?.failure !== undefined) {
        this.fail(slots[place], listed.failure);
        continue;
      }
      const result = this.resultFor(slots[place]);
      const isNoop = listed?.result === WriteResult.NOOP;
      result.result = listed?.result ?? WriteResult.CREATED;
      result.version = listed?.version ?? 1;
      result.seqNo = isNoop ? listed.seqNo : seqNo++;
      result.primaryTerm = isNoop ? listed.primaryTerm : outcome.primaryTerm;
      result.shards = isNoop ? NO_COPIES : shards;
      result.forcedRefresh = forcedRefresh && !isNoop;
      result.source = listed?.source;
    }
  }

  private resultFor(slot: number): WriteItemResult {
    const { index, id = '' } = this.items[slot];
    return (this.results[slot] = {
      index,
      id,
      failure: undefined,
      result: WriteResult.UNSPECIFIED,
      version: 0,
      seqNo: 0,
      primaryTerm: 0,
      shards: undefined,
      forcedRefresh: false,
      source: undefined,
    });
  }
}
