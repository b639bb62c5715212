import { WINDOW_BYTES, windowsFor } from '../kernels/window.js';

/**
 * The deleted documents of a segment: a bit for each document, padded to whole windows.
 * It is never changed once others can see it, and it crosses threads without being copied.
 */
export interface Deletions {
  readonly bits: Uint8Array;
  readonly count: number;
}

export function isDeleted(deletions: Deletions | undefined, doc: number): boolean {
  return deletions !== undefined && (deletions.bits[doc >>> 3] & (1 << (doc & 7))) !== 0;
}

function allocateBits(docCount: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(windowsFor(docCount) * WINDOW_BYTES));
}

/** `deletions` and `docs` together. */
export function withDeleted(
  deletions: Deletions | undefined,
  docs: readonly number[],
  docCount: number,
): Deletions | undefined {
  if (docs.length === 0) return deletions;
  const next = { bits: allocateBits(docCount), count: deletions?.count ?? 0 };
  if (deletions !== undefined) next.bits.set(deletions.bits);
  for (const doc of docs) {
    if (!isDeleted(next, doc)) next.count++;
    next.bits[doc >>> 3] |= 1 << (doc & 7);
  }
  return next;
}

export function restoreDeletions(stored: Uint8Array, count: number, docCount: number): Deletions {
  const bits = allocateBits(docCount);
  bits.set(stored);
  return { bits, count };
}
