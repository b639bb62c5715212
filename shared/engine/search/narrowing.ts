// Queries with some of their matches taken away: by `post_filter`, `min_score`, `terminate_after` or a slice.
import type { Bits, Scores } from '../kernels/kernels.js';
import { END, WINDOW_DOCS } from '../kernels/window.js';
import type { Workspace } from '../kernels/workspace.js';
import type { SearchableShard } from '../query/context.js';
import { type Filter, type Matcher, NO_FLOOR } from '../query/matchers/matcher.js';
import type { Query } from '../query/query.js';
import type { Leaf } from '../segment/leaf.js';
import { forEachLeaf, forEachMatch } from './scan.js';

export type Sieve = Pick<Filter, 'nextWindow' | 'narrow'>;

/** The matches that also pass a sieve, with their scores as they were. Nothing passes in a leaf that has no sieve. */
export function sifted(query: Query, sieveOf: (leaf: Leaf) => Sieve | undefined): Query {
  return {
    matcher(leaf) {
      const matcher = query.matcher(leaf);
      const sieve = matcher && sieveOf(leaf);
      if (matcher === undefined || sieve === undefined) return undefined;
      return {
        ...looseBounds(matcher),
        nextWindow(window) {
          const next = sieve.nextWindow(window);
          return next === END ? END : matcher.nextWindow(next);
        },
        narrow: (window, hits) => sieve.narrow(window, hits) && matcher.narrow(window, hits),
        score: (window, hits, scores, floor) =>
          sieve.narrow(window, hits) && matcher.score(window, hits, scores, floor),
      };
    },
  };
}

export function scoringAtLeast(query: Query, minScore: number): Query {
  const least = Math.fround(minScore);
  return {
    matcher(leaf) {
      const matcher = query.matcher(leaf);
      if (matcher === undefined) return undefined;
      const { workspace } = leaf.segment;
      const spare = workspace.allocateScores();
      const score = (window: number, hits: Bits, scores: Scores, floor: number): boolean =>
        matcher.score(window, hits, scores, floor) &&
        keepWhere(workspace, hits, (doc) => Math.fround(workspace.f64[(scores >>> 3) + doc]) >= least);
      return {
        ...looseBounds(matcher),
        nextWindow: (window) => matcher.nextWindow(window),
        narrow: (window, hits) => score(window, hits, spare, NO_FLOOR),
        score,
      };
    },
  };
}

/** The number in the snapshot of the match that follows the first `count`, if there are that many. */
export function matchAfter(shard: SearchableShard, query: Query, count: number): number | undefined {
  const { kernels, selection, u16 } = shard.workspace;
  let left = count;
  let found: number | undefined;
  for (const each of shard.leaves) {
    forEachLeaf([each], query, (leaf, matcher) =>
      forEachMatch(shard, leaf, matcher, (window, hits) => {
        const matches = kernels.listBits(hits, selection);
        if (left < matches) found = leaf.base + window * WINDOW_DOCS + u16[(selection >>> 1) + left];
        left -= matches;
        return left >= 0;
      }),
    );
    if (left < 0) break;
  }
  return found;
}

/** The matches whose numbers in the snapshot are below `end`. */
export function endingAt(query: Query, end: number): Query {
  return sifted(query, ({ base, segment: { workspace } }) => {
    const room = (window: number): number => end - base - window * WINDOW_DOCS;
    return {
      nextWindow: (window) => (room(window) > 0 ? window : END),
      narrow: (window, hits) => room(window) >= WINDOW_DOCS || keepWhere(workspace, hits, (doc) => doc < room(window)),
    };
  });
}

/** Narrows `hits` to the documents that pass, and returns whether any does. `passes` may call no kernel. */
export function keepWhere({ u32 }: Workspace, hits: Bits, passes: (doc: number) => boolean): boolean {
  let any = 0;
  for (let word = 0; word < WINDOW_DOCS / 32; word++) {
    let kept = 0;
    for (let rest = u32[(hits >>> 2) + word] | 0; rest !== 0; rest &= rest - 1) {
      const lowest = rest & -rest;
      if (passes(word * 32 + 31 - Math.clz32(lowest))) kept |= lowest;
    }
    u32[(hits >>> 2) + word] = kept;
    any |= kept;
  }
  return any !== 0;
}

function looseBounds(matcher: Matcher): Pick<Matcher, 'cost' | 'countMin' | 'countMax' | 'maxScore'> {
  return {
    cost: matcher.cost,
    countMin: 0,
    countMax: matcher.countMax,
    maxScore: (window) => matcher.maxScore(window),
  };
}
