import type { Bits } from '../kernels/kernels.js';
import type { SearchableShard } from '../query/context.js';
import type { Matcher } from '../query/matchers/matcher.js';
import type { Query } from '../query/query.js';
import { fillLive, type Leaf } from '../segment/leaf.js';

/** Calls `visit` for each leaf in which the query may match, within a workspace scope of its own. */
export function forEachLeaf(
  leaves: readonly Leaf[],
  query: Query,
  visit: (leaf: Leaf, matcher: Matcher) => void,
): void {
  for (const leaf of leaves) {
    leaf.segment.workspace.scoped(() => {
      const matcher = query.matcher(leaf);
      if (matcher !== undefined) visit(leaf, matcher);
    });
  }
}

/** Calls `visit` with the live matches of each window that has any, in order, until it returns false. */
export function forEachMatch(
  shard: SearchableShard,
  leaf: Leaf,
  matcher: Matcher,
  visit: (window: number, hits: Bits) => boolean | void,
): void {
  const hits = shard.workspace.allocateBits();
  const { windowCount } = leaf.segment;
  for (let window = matcher.nextWindow(0); window < windowCount; window = matcher.nextWindow(window + 1)) {
    shard.checkpoint();
    if (fillLive(leaf, window, hits) && matcher.narrow(window, hits) && visit(window, hits) === false) return;
  }
}
