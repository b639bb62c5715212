import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it, vi } from 'vitest';
import { Receipts } from './receipts.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

it('keeps outcomes byte for byte, and none of the buffers that were allocated beside them', async () => {
  const receipts = new Receipts();
  const receiptOf = (i) => ({ requestId: `r${i}`, lastSeqNo: i, timeMs: 1, outcome: Buffer.of(0, 0xff, i & 0xff) });
  const bytesBefore = process.memoryUsage().arrayBuffers;
  for (let i = 0; i < 10_000; i++) {
    // As the body of a small request is.
    Buffer.allocUnsafe(3000);
    receipts.keep(receiptOf(i));
  }
  await vi.waitFor(() => {
    collectGarbage();
    expect(process.memoryUsage().arrayBuffers - bytesBefore).toBeLessThan(4 << 20);
  }, 10_000);
  expect(receipts.get('r200')).toEqual(receiptOf(200));
  expect(receipts.upTo(1, 1)).toEqual([receiptOf(0), receiptOf(1)]);
});
