import { once } from '#shared/runtime/once.js';
import type { Bits, Scores } from '../../kernels/kernels.js';
import type { FamilyIndex } from '../../relations/family.js';
import { type ScoreMode, Tally } from '../../relations/tally.js';
import { forEachLeaf } from '../../search/scan.js';
import type { Leaf } from '../../segment/leaf.js';
import type { SearchableShard } from '../context.js';
import { describe } from '../explain.js';
import { type Matcher, NO_FLOOR } from '../matchers/matcher.js';
import type { Query } from '../query.js';

/** From the matches of a query among the documents of one relation, to their relatives. */
export interface Join {
  readonly index: FamilyIndex;
  readonly query: Query;
  readonly from: string;
  /** The relatives' relation. If unset, they are all children of the family. */
  readonly to: string | undefined;
  readonly mode: ScoreMode;
  /** How many matches a relative must have. */
  readonly countMin: number;
  readonly countMax: number;
  readonly boost: number;
}

/** The whole shard is searched for the one side, once, when the first leaf of the other is asked for. */
export function joinQuery(shard: SearchableShard, join: Join): Query {
  const tally = once(() => tallyMatches(shard, join));
  return {
    matcher: (leaf) => relativesMatcher(leaf, join, tally()),
    describe: () => `LateParsingQuery(${join.from}: ${describe(join.query)})`,
    explain: () => ({ description: `A match, join value of [${join.index.family.parent}]`, details: [] }),
  };
}

function tallyMatches(shard: SearchableShard, { index, query, from, mode }: Join): Tally {
  const { workspace } = shard;
  const { kernels, u16, f64, selection } = workspace;
  const tally = new Tally(index.keyCount, mode);
  forEachLeaf(shard.leaves, query, (leaf, matcher) => {
    const keys = index.keysIn(leaf);
    const scores = workspace.allocateScores();
    index.scan(leaf, [index.named(leaf, from)], (window, hits) => {
      if (matcher.nextWindow(window) !== window) return;
      if (!(mode === 'none' ? matcher.narrow(window, hits) : matcher.score(window, hits, scores, NO_FLOOR))) return;
      keys.load(window);
      const count = kernels.listBits(hits, selection);
      for (let i = 0; i < count; i++) {
        const doc = u16[(selection >>> 1) + i];
        const ordinal = keys.ordinalOf(doc);
        if (ordinal >= 0) tally.add(ordinal, Math.fround(f64[(scores >>> 3) + doc]));
      }
    });
  });
  return tally;
}

function relativesMatcher(leaf: Leaf, join: Join, tally: Tally): Matcher | undefined {
  const { index, mode, countMin, countMax, boost } = join;
  const candidates = join.to === undefined ? index.children(leaf) : index.named(leaf, join.to);
  if (candidates === undefined) return undefined;
  const { workspace } = leaf.segment;
  const { kernels, u8, u16, f64, selection } = workspace;
  const keys = index.keysIn(leaf);

  const keep = (window: number, hits: Bits, scores?: Scores): boolean => {
    if (!candidates.narrow(window, hits)) return false;
    keys.load(window);
    const count = kernels.listBits(hits, selection);
    for (let i = 0; i < count; i++) {
      const doc = u16[(selection >>> 1) + i];
      const ordinal = keys.ordinalOf(doc);
      const found = ordinal < 0 ? 0 : tally.counts[ordinal];
      if (found < countMin || found > countMax) u8[hits + (doc >>> 3)] &= ~(1 << (doc & 7));
      else if (scores !== undefined)
        f64[(scores >>> 3) + doc] = mode === 'none' ? boost : Math.fround(boost * tally.score(ordinal));
    }
    return kernels.countBits(hits) > 0;
  };
  return {
    cost: candidates.cost,
    countMin: 0,
    countMax: candidates.countMax,
    nextWindow: (window) => candidates.nextWindow(window),
    maxScore: () => (mode === 'none' ? boost : Infinity),
    narrow: (window, hits) => keep(window, hits),
    score: keep,
  };
}
