import type { Receipt } from '#proto/internal/storage.js';
import { Recent } from './recent.js';

/** Longer than a coordinator goes on retrying. */
const LIFE_MS = 5 * 60_000;
const BYTES_MAX = 96 << 20;
const BYTES_EACH = 256;

/** The outcomes of a shard's recent write requests, so that one which comes again is answered, not applied. */
export class Receipts {
  private readonly recent = new Recent<Receipt>(BYTES_MAX, ({ outcome }) => BYTES_EACH + outcome.length);

  get(requestId: string): Receipt | undefined {
    return this.recent.get(requestId);
  }

  keep(receipt: Receipt): void {
    // A view would keep its whole entry in memory.
    this.recent.add(receipt.requestId, { ...receipt, outcome: Buffer.from(receipt.outcome) }, LIFE_MS);
  }

  upTo(seqNo: number, nowMs: number): Receipt[] {
    this.recent.sweep(nowMs, LIFE_MS);
    return this.recent.values().filter(({ lastSeqNo }) => lastSeqNo <= seqNo);
  }
}
