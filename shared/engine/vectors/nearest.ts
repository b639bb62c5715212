import { Heap } from '../heap.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import type { Query } from '../query/query.js';
import { forEachLeaf, forEachMatch } from '../search/scan.js';
import type { Nearness } from './vector-space.js';

export interface Neighbour {
  /** Numbered within the snapshot. */
  readonly doc: number;
  readonly score: number;
}

export interface NeighbourSearch {
  readonly field: string;
  readonly nearness: Nearness;
  readonly k: number;
  readonly filter: Query;
  /** A vector that scores less is no neighbour. */
  readonly scoreMin: number;
}

/**
 * The `k` nearest of the documents that pass the filter, by comparing with each. Of equals, the earlier wins. Where
 * vectors lie in nested documents, the filter is about their root, and only its nearest counts.
 */
export function findNearest(
  shard: SearchableShard,
  { field, nearness, k, filter, scoreMin }: NeighbourSearch,
): Neighbour[] {
  const { kernels, selection, u16 } = shard.workspace;
  const worstFirst = new Heap<Neighbour>((a, b) => a.score < b.score || (a.score === b.score && a.doc > b.doc));

  forEachLeaf(shard.leaves, filter, (leaf, matcher) => {
    const { nesting } = leaf.segment;
    const rows = leaf.segment.rows(field);
    if (rows === undefined) return;
    const { docs } = rows;
    let row = 0;
    forEachMatch(shard, leaf, matcher, (window, hits) => {
      const count = kernels.listBits(hits, selection);
      for (let i = 0; i < count; i++) {
        const root = window * WINDOW_DOCS + u16[(selection >>> 1) + i];
        const end = nesting?.endOf(root) ?? root + 1;
        let [best, bestDoc] = [-Infinity, -1];
        while (row < docs.length && docs[row] < root) row++;
        for (; row < docs.length && docs[row] < end; row++) {
          const score = Math.fround(nearness.score(nearness.measure(rows.view(row))));
          if (score <= best) continue;
          best = score;
          bestDoc = docs[row];
        }
        if (bestDoc < 0 || best < scoreMin) continue;
        if (worstFirst.size < k) worstFirst.push({ doc: leaf.base + bestDoc, score: best });
        else if (best > worstFirst.top.score) worstFirst.replaceTop({ doc: leaf.base + bestDoc, score: best });
      }
    });
  });
  return worstFirst.items;
}
