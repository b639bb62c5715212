import type { Bits, Pointer, Scores } from '../kernels/kernels.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import { type Matcher, NO_FLOOR } from '../query/matchers/matcher.js';
import { fillLive, type Leaf } from '../segment/leaf.js';
import type { LeafKey, SortKey } from '../sort/sort-key.js';
import type { GroupValues } from './group-values.js';
import type { HitCounter } from './hit-counter.js';
import type { RankedDoc, Ranking } from './ranking.js';
import { type Candidate, DocShortlist, GroupShortlist, type Shortlist } from './shortlist.js';

export interface Sorting {
  readonly keys: readonly SortKey[];
  readonly tracksScores: boolean;
  /** Only documents that come after this are taken. */
  readonly after: Position | undefined;
  /** Only the first document of each group is. */
  readonly groups: GroupValues | undefined;
}

export type Position = Pick<Candidate, 'doc' | 'values'>;

/** The first documents in the order of some keys. It visits the most promising windows first, and skips the hopeless. */
export class TopSorted implements Ranking {
  /** The highest score of any match, if scores are tracked. */
  maxScore: number | undefined;
  private readonly best: Shortlist;
  private readonly keys: readonly SortKey[];
  private readonly tracksScores: boolean;
  private readonly needsScores: boolean;
  private readonly hits: Bits;
  private readonly scores: Scores;
  private readonly docs: Pointer;

  // Of the current leaf.
  private leafKeys: LeafKey[] = [];
  /** The first key's rank for the worst of `best`, once that is full. */
  private worstRank = Infinity;
  /** Its rank for the position that hits must come after. */
  private afterRank = -Infinity;
  private groupOf: ReturnType<GroupValues> | undefined;

  constructor(
    private readonly shard: SearchableShard,
    size: number,
    private readonly counter: HitCounter,
    private readonly sorting: Sorting,
  ) {
    const { keys, tracksScores, groups } = sorting;
    this.keys = keys;
    this.tracksScores = tracksScores;
    this.best = new (groups === undefined ? DocShortlist : GroupShortlist)(size, (a, b) => this.compare(a, b));
    this.needsScores = tracksScores || keys.some((key) => key.needsScores);
    this.hits = shard.workspace.allocateBits();
    this.scores = shard.workspace.allocateScores();
    this.docs = shard.workspace.allocate(WINDOW_DOCS * 2);
  }

  order(leaves: readonly Leaf[]): readonly Leaf[] {
    return this.keys[0].favoursLate ? leaves.toReversed() : leaves;
  }

  collect(leaf: Leaf, matcher: Matcher): void {
    const { shard, counter, hits, scores } = this;
    counter.enter(leaf, matcher);
    this.leafKeys = this.keys.map((key) => key.forLeaf(leaf, scores));
    const { after, groups } = this.sorting;
    this.groupOf = groups?.(leaf);
    if (after !== undefined) this.afterRank = this.leafKeys[0].rankOf(after.values[0]);
    this.noteWorst();
    for (const window of this.windowsByPromise(leaf, matcher)) {
      const base = leaf.base + window * WINDOW_DOCS;
      const isCompetitive = this.tracksScores || this.mayHaveHits(window, base);
      if (!(counter.isCounting || isCompetitive) || !fillLive(leaf, window, hits)) continue;
      shard.checkpoint();
      const isScored = isCompetitive && this.needsScores;
      if (!(isScored ? matcher.score(window, hits, scores, NO_FLOOR) : matcher.narrow(window, hits))) continue;
      if (counter.isCounting) counter.add(shard.workspace.kernels.countBits(hits));
      if (isCompetitive) this.offer(window, base);
    }
  }

  finish(): RankedDoc[] {
    return this.best.finish().map(({ doc, score, values, group }) => ({
      doc,
      score,
      group,
      sort: this.keys.map((key, i) => key.toWire(values[i])),
    }));
  }

  private windowsByPromise({ segment }: Leaf, matcher: Matcher): number[] {
    const windows: number[] = [];
    for (let window = matcher.nextWindow(0); window < segment.windowCount; window = matcher.nextWindow(window + 1)) {
      windows.push(window);
    }
    const [first] = this.leafKeys;
    return windows.sort((a, b) => first.bestRank(a) - first.bestRank(b) || a - b);
  }

  private mayHaveHits(window: number, base: number): boolean {
    const [first] = this.leafKeys;
    if (this.loses(first.bestRank(window), base)) return false;
    return this.sorting.after === undefined || (first.worstRank?.(window) ?? Infinity) >= this.afterRank;
  }

  private offer(window: number, base: number): void {
    const { best, leafKeys, afterRank, groupOf } = this;
    const { after } = this.sorting;
    const { kernels, u16, f64 } = this.shard.workspace;
    const count = kernels.listBits(this.hits, this.docs);
    const { favoursLate } = this.keys[0];
    for (const key of leafKeys) key.load(window);
    for (let i = 0; i < count; i++) {
      const doc = u16[(this.docs >>> 1) + (favoursLate ? count - 1 - i : i)];
      const score = this.needsScores ? Math.fround(f64[(this.scores >>> 3) + doc]) : undefined;
      if (this.tracksScores) this.maxScore = Math.max(this.maxScore ?? 0, score ?? 0);
      const rank = leafKeys[0].rank(doc);
      if (this.loses(rank, base + doc) || rank < afterRank) continue;
      const values = leafKeys.map((key) => key.value(doc));
      const candidate = { doc: base + doc, score, values, group: groupOf?.(window, doc) };
      if (after !== undefined && this.compare(candidate, after) <= 0) continue;
      if (best.offer(candidate)) this.noteWorst();
    }
  }

  /** Whether no document from `doc` on can get in with this rank or a higher one. */
  private loses(rank: number, doc: number): boolean {
    if (rank !== this.worstRank) return rank > this.worstRank;
    return this.keys.length === 1 && Number.isSafeInteger(rank) && doc > (this.best.last?.doc ?? Infinity);
  }

  private noteWorst(): void {
    const { last } = this.best;
    if (last !== undefined) this.worstRank = this.leafKeys[0].rankOf(last.values[0]);
  }

  private compare(a: Position, b: Position): number {
    for (let i = 0; i < this.keys.length; i++) {
      const order = this.keys[i].compare(a.values[i], b.values[i]);
      if (order !== 0) return order;
    }
    return a.doc - b.doc;
  }
}
