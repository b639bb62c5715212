import { WINDOW_DOCS } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import { NO_FLOOR } from '../query/matchers/matcher.js';
import type { Query } from '../query/query.js';
import type { RankedDoc } from './ranking.js';
import { forEachLeaf } from './scan.js';
import type { RescoreSpec } from './search-spec.js';

const { fround } = Math;

const COMBINE: Record<RescoreSpec['mode'], (first: number, second: number) => number> = {
  total: (first, second) => first + second,
  multiply: (first, second) => first * second,
  avg: (first, second) => fround(first + second) / 2,
  max: Math.max,
  min: Math.min,
};

/** Scores the best of a ranking by a second query too. The others keep their first score, weighted. */
export function rescore(shard: SearchableShard, ranked: RankedDoc[], spec: RescoreSpec, query: Query): RankedDoc[] {
  const docs = ranked.slice(0, spec.window).map(({ doc }) => doc);
  const seconds = scoresOf(shard, query, docs);
  const rescored = ranked.map(({ doc, score = 0, sort }) => {
    const first = fround(score * spec.queryWeight);
    const second = seconds.get(doc);
    const combined = second === undefined ? first : COMBINE[spec.mode](first, fround(second * spec.rescoreWeight));
    return { doc, score: fround(combined), sort };
  });
  return rescored.sort((a, b) => b.score - a.score || a.doc - b.doc);
}

/** Of those of the documents that match. */
function scoresOf(shard: SearchableShard, query: Query, docs: readonly number[]): Map<number, number> {
  const { workspace } = shard;
  const { kernels, selection, u8, u16, f64 } = workspace;
  const [hits, scores] = [workspace.allocateBits(), workspace.allocateScores()];
  const found = new Map<number, number>();
  forEachLeaf(shard.leaves, query, ({ base, segment }, matcher) => {
    const own = docs.filter((doc) => doc >= base && doc < base + segment.docCount).sort((a, b) => a - b);
    for (let next = 0; next < own.length;) {
      shard.checkpoint();
      const window = Math.floor((own[next] - base) / WINDOW_DOCS);
      const start = base + window * WINDOW_DOCS;
      kernels.clearBits(hits);
      for (; own[next] < start + WINDOW_DOCS; next++)
        u8[hits + ((own[next] - start) >>> 3)] |= 1 << ((own[next] - start) & 7);
      if (!matcher.score(window, hits, scores, NO_FLOOR)) continue;
      const matches = u16.subarray(selection >>> 1).subarray(0, kernels.listBits(hits, selection));
      for (const doc of matches) found.set(start + doc, fround(f64[(scores >>> 3) + doc]));
    }
  });
  return found;
}
