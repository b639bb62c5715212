import type { Receipt } from '#proto/internal/storage.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { Recent } from './recent.js';

/** Longer than a coordinator goes on retrying. */
const LIFE_MS = 5 * 60_000;
const BYTES_MAX = 96 << 20;
const BYTES_EACH = 256;

/** The outcome is in Latin-1. A view would keep its whole entry in memory, and a small copy a slab of Node's pool. */
interface KeptReceipt extends Omit<Receipt, 'outcome'> {
  readonly outcome: string;
}

/** The outcomes of a shard's recent write requests, so that one which comes again is answered, not applied. */
export class Receipts {
  private readonly recent = new Recent<KeptReceipt>(BYTES_MAX, ({ outcome }) => BYTES_EACH + outcome.length);

  get(requestId: string): Receipt | undefined {
    const kept = this.recent.get(requestId);
    return kept && restore(kept);
  }

  keep(receipt: Receipt): void {
    this.recent.add(receipt.requestId, { ...receipt, outcome: asBuffer(receipt.outcome).toString('latin1') }, LIFE_MS);
  }

  upTo(seqNo: number, nowMs: number): Receipt[] {
    this.recent.sweep(nowMs, LIFE_MS);
    return this.recent
      .values()
      .filter(({ lastSeqNo }) => lastSeqNo <= seqNo)
      .map(restore);
  }
}

function restore(kept: KeptReceipt): Receipt {
  return { ...kept, outcome: Buffer.from(kept.outcome, 'latin1') };
}
