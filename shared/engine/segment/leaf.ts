import type { Bits } from '../kernels/kernels.js';
import { WINDOW_BYTES } from '../kernels/window.js';
import type { Deletions } from './deletions.js';
import type { Segment } from './segment.js';

/** A segment as one snapshot of a shard sees it. */
export interface Leaf {
  readonly segment: Segment;
  readonly deletions: Deletions | undefined;
  /** Its place among the snapshot's leaves. */
  readonly ordinal: number;
  /** The snapshot's number for its first document. */
  readonly base: number;
}

export function leavesOf(parts: readonly Pick<Leaf, 'segment' | 'deletions'>[]): Leaf[] {
  let next = 0;
  return parts.map(({ segment, deletions }, ordinal) => {
    const base = next;
    next += segment.docCount;
    return { segment, deletions, ordinal, base };
  });
}

/** The leaf that holds a document, numbered within the snapshot. */
export function leafOf(leaves: readonly Leaf[], doc: number): Leaf {
  let ordinal = leaves.length - 1;
  while (leaves[ordinal].base > doc) ordinal--;
  return leaves[ordinal];
}

/** Sets `hits` to the live documents of a window that are not nested, and returns whether there are any. */
export function fillLive(leaf: Leaf, window: number, hits: Bits): boolean {
  const { nesting } = leaf.segment;
  return fillLiveWithNested(leaf, window, hits) && (nesting === undefined || clear(leaf, nesting.bits, window, hits));
}

export function fillLiveWithNested(leaf: Leaf, window: number, hits: Bits): boolean {
  const { segment, deletions } = leaf;
  segment.workspace.kernels.fillBits(hits, segment.docsIn(window));
  return deletions === undefined || clear(leaf, deletions.bits, window, hits);
}

function clear({ segment }: Leaf, bits: Uint8Array, window: number, hits: Bits): boolean {
  const { kernels, u8, integers } = segment.workspace;
  u8.set(bits.subarray(window * WINDOW_BYTES, (window + 1) * WINDOW_BYTES), integers);
  return kernels.andNot(hits, integers) !== 0;
}
