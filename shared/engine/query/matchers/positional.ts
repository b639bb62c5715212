import { IntList } from '../../encoding/lists.js';
import type { Bits, Scores } from '../../kernels/kernels.js';
import type { Leaf } from '../../segment/leaf.js';
import type { PostingsCursor } from '../../segment/postings/postings-cursor.js';
import type { FoundTerm, SearchableShard } from '../context.js';
import type { Query } from '../query.js';
import type { Occurrences } from './frequency.js';
import type { Filter } from './matcher.js';
import { PositionalScan } from './positional-scan.js';

/** Reading positions document by document costs about this much more than reading documents. */
const POSITIONS_COST = 32;
const DOCS_PER_CHECKPOINT = 16;

/** Something that is found by the positions of terms. */
export interface Arrangement {
  readonly terms: readonly { readonly field: string; readonly found: FoundTerm }[];
  /** The documents that have the terms, wherever those stand. */
  readonly candidates: Query;
  /** From the positions of each of `terms` in one document. Zero if it does not match. */
  frequency(positions: readonly IntList[]): number;
}

export function occurrencesOf(arrangement: Arrangement, leaf: Leaf, shard: SearchableShard): Occurrences | undefined {
  const candidates = arrangement.candidates.matcher(leaf);
  return candidates && new PositionalOccurrences(shard, leaf, arrangement, candidates);
}

class PositionalOccurrences implements Occurrences {
  readonly cost: number;
  readonly countMin = 0;
  readonly countMax: number;
  private readonly scan: PositionalScan;
  /** For each lane of the scan, which of the arrangement's terms it reads. The others are not in this leaf. */
  private readonly lanes: number[] = [];
  private readonly positions: IntList[];
  private visited = 0;

  constructor(
    private readonly shard: SearchableShard,
    { segment, ordinal }: Leaf,
    private readonly arrangement: Arrangement,
    private readonly candidates: Filter,
  ) {
    const cursors: PostingsCursor[] = [];
    arrangement.terms.forEach(({ field, found }, term) => {
      const entry = found.entries[ordinal];
      const cursor = entry && segment.terms(field)?.postings(entry);
      if (cursor === undefined) return;
      cursors.push(cursor);
      this.lanes.push(term);
    });
    this.scan = new PositionalScan(segment.workspace, cursors);
    this.positions = new Array<IntList>(arrangement.terms.length).fill(new IntList(1));
    this.countMax = candidates.countMax;
    this.cost = candidates.cost * POSITIONS_COST;
  }

  nextWindow(window: number): number {
    return this.candidates.nextWindow(window);
  }

  narrow(window: number, hits: Bits): boolean {
    return this.count(window, hits, undefined);
  }

  count(window: number, hits: Bits, frequencies: Scores | undefined): boolean {
    if (!this.candidates.narrow(window, hits)) return false;
    const { lanes, positions, shard } = this;
    return this.scan.narrow(window, hits, (doc, read) => {
      if (++this.visited % DOCS_PER_CHECKPOINT === 0) shard.checkpoint();
      for (let lane = 0; lane < lanes.length; lane++) positions[lanes[lane]] = read[lane];
      const frequency = this.arrangement.frequency(positions);
      if (frequencies !== undefined) shard.workspace.f64[(frequencies >>> 3) + doc] = frequency;
      return frequency > 0;
    });
  }
}
