import { WINDOW_DOCS, WINDOW_SHIFT } from '../../kernels/window.js';
import { NO_FLOOR } from '../../query/matchers/matcher.js';
import { fillLive, type Leaf } from '../../segment/leaf.js';
import { type CollectContext, NONE } from '../aggregation.js';

/** Scores documents, numbered within the leaf, a window at a time. One that the query does not match has 0. */
export function scoresIn(leaf: Leaf, { query, shard: { workspace } }: CollectContext): (doc: number) => number {
  const matcher = query.matcher(leaf);
  const [hits, scores] = [workspace.allocateBits(), workspace.allocateScores()];
  let loaded = NONE;
  let hasHits = false;
  return (doc) => {
    if (doc >>> WINDOW_SHIFT !== loaded) {
      loaded = doc >>> WINDOW_SHIFT;
      hasHits = matcher !== undefined && fillLive(leaf, loaded, hits) && matcher.score(loaded, hits, scores, NO_FLOOR);
    }
    const own = doc & (WINDOW_DOCS - 1);
    const isHit = hasHits && ((workspace.u8[hits + (own >>> 3)] >>> (own & 7)) & 1) === 1;
    return isHit ? Math.fround(workspace.f64[(scores >>> 3) + own]) : 0;
  };
}
