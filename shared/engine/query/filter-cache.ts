// Each thread remembers, by segment, the documents of the costly filters that keep coming back: ranges, patterns and
// sets of terms. Segments never change and deletions are applied later, so an entry is never stale.
import { LRUCache } from 'lru-cache';
import { once } from '#shared/runtime/once.js';
import type { Bits } from '../kernels/kernels.js';
import { END, WINDOW_BYTES, WINDOW_DOCS } from '../kernels/window.js';
import type { Segment } from '../segment/segment.js';
import type { SearchableShard } from './context.js';
import type { Filter } from './matchers/matcher.js';

const CACHE_BYTES_MAX = 16 << 20;
/** Smaller segments are quick to filter, and are soon merged away. */
const SEGMENT_DOCS_MIN = 2 * WINDOW_DOCS;
/** A filter is cached once it has been used so often while it was among the last `HISTORY` distinct ones. */
const USES_MIN = 4;
const HISTORY = 256;
const KEY_LENGTH_MAX = 16_384;

interface Entry {
  readonly bits: Uint8Array;
  /** By window: the first from there on that has a document. */
  readonly nextWindows: Int32Array;
  readonly count: number;
}

type FilterOf = (segment: Segment) => Filter | undefined;

const uses = once(() => new LRUCache<string, number>({ max: HISTORY }));
const entries = once(
  () =>
    new LRUCache<string, Entry>({
      maxSize: CACHE_BYTES_MAX,
      sizeCalculation: ({ bits, nextWindows }, key) => bits.length + nextWindows.byteLength + 2 * key.length,
    }),
);
/** Numbers keep no segment alive. The entries of one that is gone just age. */
const segmentNumbers = new WeakMap<Segment, number>();
let segmentsSeen = 0;

/** `keyOf` must tell all that decides which documents `filterOf` matches. A filter that is new costs one look-up. */
export function cached(keyOf: () => string, filterOf: FilterOf, shard: Pick<SearchableShard, 'checkpoint'>): FilterOf {
  let recurring: string | false | undefined;
  return (segment) => {
    if (segment.docCount < SEGMENT_DOCS_MIN) return filterOf(segment);
    recurring ??= recordUse(keyOf());
    if (recurring === false) return filterOf(segment);
    if (!segmentNumbers.has(segment)) segmentNumbers.set(segment, segmentsSeen++);
    const key = `${segmentNumbers.get(segment)} ${recurring}`;
    let entry = entries().get(key);
    if (entry === undefined) {
      entry = segment.workspace.scoped(() => gather(segment, filterOf(segment), shard));
      entries().set(key, entry);
    }
    return entry.count === 0 ? undefined : new CachedFilter(segment, entry);
  };
}

/** Returns the key if it recurs. */
function recordUse(key: string): string | false {
  if (key.length > KEY_LENGTH_MAX) return false;
  const count = (uses().get(key) ?? 0) + 1;
  uses().set(key, count);
  return count >= USES_MIN && key;
}

function gather(segment: Segment, filter: Filter | undefined, shard: Pick<SearchableShard, 'checkpoint'>): Entry {
  const { workspace } = segment;
  const windowCount = filter === undefined ? 0 : segment.windowCount;
  const bits = new Uint8Array(windowCount * WINDOW_BYTES);
  const nextWindows = new Int32Array(windowCount).fill(END);
  const hits = workspace.allocateBits();
  let count = 0;
  for (let window = 0, unlinked = 0; window < windowCount; window++) {
    shard.checkpoint();
    workspace.kernels.fillBits(hits, segment.docsIn(window));
    if (!filter?.narrow(window, hits)) continue;
    bits.set(workspace.u8.subarray(hits, hits + WINDOW_BYTES), window * WINDOW_BYTES);
    count += workspace.kernels.countBits(hits);
    nextWindows.fill(window, unlinked, window + 1);
    unlinked = window + 1;
  }
  return { bits, nextWindows, count };
}

class CachedFilter implements Filter {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;

  constructor(
    private readonly segment: Segment,
    private readonly entry: Entry,
  ) {
    this.cost = this.countMin = this.countMax = entry.count;
  }

  nextWindow(window: number): number {
    return window < this.entry.nextWindows.length ? this.entry.nextWindows[window] : END;
  }

  narrow(window: number, hits: Bits): boolean {
    const { kernels, u8, integers } = this.segment.workspace;
    u8.set(this.entry.bits.subarray(window * WINDOW_BYTES, (window + 1) * WINDOW_BYTES), integers);
    return kernels.and(hits, integers) !== 0;
  }
}
