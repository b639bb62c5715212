// V8 lets each thread leave some 64 MB of dead buffers, and a heap several times what is live. That is the fastest way
// where memory is ample, but the threads of a small node would exceed its limit with garbage alone.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { MemoryPlan } from './memory-plan.js';
import { once } from './once.js';

const SMALL_NODE_BYTES_MAX = 4 * 2 ** 30;
const FIRST_COLLECTION_MB = 200;
/** Within what V8 itself chooses, from 10 to 300. */
const HEAP_GROWTH_PERCENT = 200;
const NATIVE_GARBAGE_BYTES_MAX = 6 << 20;
const LOOK_MS = 100;
const RESIDENT_SHARE_MIN = 0.4;
/** A collection costs in proportion to what is live, so it waits for garbage in proportion too. */
const GROWTH_MIN = { factor: 1.25, bytes: 16 << 20 };

const collector = once(() => {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as (options?: { type: 'minor' }) => void;
});

let nativeBytes = 0;

/**
 * Counts short-lived buffers that an addon has made. V8 would answer every 64 MB of those by marking the whole heap,
 * though the young generation alone holds them.
 */
export function noteNativeGarbage(bytes: number): void {
  nativeBytes += bytes;
  if (nativeBytes < NATIVE_GARBAGE_BYTES_MAX) return;
  nativeBytes = 0;
  collector()({ type: 'minor' });
}

/** Has this thread collect its garbage early while the process is short of memory. Returns a way to stop. */
export function sweepGarbage({ totalBytes }: Pick<MemoryPlan, 'totalBytes'>): () => void {
  if (totalBytes > SMALL_NODE_BYTES_MAX) return () => {};
  let liveBytes = heldBytes();
  const timer = setInterval(() => {
    const held = heldBytes();
    liveBytes = Math.min(liveBytes, held);
    if (held < liveBytes * GROWTH_MIN.factor + GROWTH_MIN.bytes) return;
    if (process.memoryUsage.rss() < totalBytes * RESIDENT_SHARE_MIN) return;
    collector()();
    liveBytes = heldBytes();
  }, LOOK_MS).unref();
  return () => clearInterval(timer);
}

function heldBytes(): number {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}

/**
 * Where memory is ample, lets heaps grow between collections, and those of threads that start from now on before their
 * first. A heap here is small and the buffers that count against it large, so V8 would mark it several times a second.
 */
export function spareCollections({ totalBytes }: Pick<MemoryPlan, 'totalBytes'>): void {
  if (totalBytes <= SMALL_NODE_BYTES_MAX) return;
  setFlagsFromString(`--initial-old-space-size=${FIRST_COLLECTION_MB}`);
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
}
