import { tooLarge } from '#shared/errors/common.js';

const BYTES_MAX = 256 << 20;

export interface ArrayType<Items> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Items;
}

/** Bounds what the aggregations of one search take on one shard. Nothing is given back before the search ends. */
export class MemoryBudget {
  private usedBytes = 0;

  reserve(bytes: number): void {
    this.usedBytes += bytes;
    if (this.usedBytes <= BYTES_MAX) return;
    throw tooLarge(`the aggregations need more than ${BYTES_MAX >> 20}mb on one shard: ask for fewer buckets`);
  }

  allocate<Items>(type: ArrayType<Items>, length: number): Items {
    this.reserve(length * type.BYTES_PER_ELEMENT);
    return new type(length);
  }
}
