import { Heap } from '../heap.js';
import type { Scores } from '../kernels/kernels.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { QueryContext } from '../query/context.js';
import type { RankedDoc } from '../search/ranking.js';
import type { SearchSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import { scoreKey } from '../sort/plain-keys.js';
import { resolveKey } from '../sort/resolve-key.js';
import type { SortKey } from '../sort/sort-key.js';

interface Candidate {
  readonly doc: number;
  readonly score: number | undefined;
  readonly values: readonly unknown[];
}

/** The hits of one bucket, or the inner hits of one hit. */
export class HitList {
  total = 0;
  maxScore: number | undefined;
  /** The first key's rank for the worst of a full list. It holds only in `rankedIn`. */
  worstRank = Infinity;
  rankedIn: Leaf | undefined;

  constructor(readonly best: Heap<Candidate>) {}
}

export interface LeafRanker {
  /** Turns to a window, whose scores must be in place. */
  load(window: number): void;
  /** `doc` is numbered from the window's start. */
  offer(doc: number, list: HitList): void;
}

/** Keeps the first `from + size` documents of many short lists at once, where a search keeps those of one long one. */
export class HitRanker {
  readonly needsScores: boolean;
  private readonly keys: readonly SortKey[];
  private readonly tracksMaxScore: boolean;

  constructor(
    private readonly spec: SearchSpec,
    context: QueryContext,
  ) {
    this.keys = spec.sort.length === 0 ? [scoreKey(true)] : spec.sort.map((sort) => resolveKey(sort, context));
    this.needsScores = spec.trackScores || this.keys.some((key) => key.needsScores);
    this.tracksMaxScore = spec.size > 0 && (spec.trackScores || spec.sort.length === 0);
  }

  newList(): HitList {
    return new HitList(new Heap((a, b) => this.compare(a, b) > 0));
  }

  /** It lives in the workspace, so only as long as its scope. */
  forLeaf(leaf: Leaf, scores: Scores): LeafRanker {
    const keys = this.keys.map((key) => key.forLeaf(leaf, scores));
    const { f64 } = leaf.segment.workspace;
    const wanted = this.spec.from + this.spec.size;
    let base = 0;
    return {
      load(window) {
        base = leaf.base + window * WINDOW_DOCS;
        for (const key of keys) key.load(window);
      },
      offer: (doc, list) => {
        const { best } = list;
        const score = this.needsScores ? Math.fround(f64[(scores >>> 3) + doc]) : undefined;
        list.total++;
        if (this.tracksMaxScore) list.maxScore = Math.max(list.maxScore ?? 0, score ?? 0);
        if (wanted === 0 || (list.rankedIn === leaf && keys[0].rank(doc) > list.worstRank)) return;
        const candidate = { doc: base + doc, score, values: keys.map((key) => key.value(doc)) };
        if (best.size < wanted) best.push(candidate);
        else if (this.compare(candidate, best.top) < 0) best.replaceTop(candidate);
        else if (list.rankedIn === leaf) return;
        if (best.size < wanted) return;
        list.worstRank = keys[0].rankOf(best.top.values[0]);
        list.rankedIn = leaf;
      },
    };
  }

  /** The best first. */
  finish({ best }: HitList): RankedDoc[] {
    const shownKeys = this.spec.sort.length === 0 ? [] : this.keys;
    return best.items
      .toSorted((a, b) => this.compare(a, b))
      .map(({ doc, score, values }) => ({ doc, score, sort: shownKeys.map((key, i) => key.toWire(values[i])) }));
  }

  private compare(a: Candidate, b: Candidate): number {
    for (let i = 0; i < this.keys.length; i++) {
      const order = this.keys[i].compare(a.values[i], b.values[i]);
      if (order !== 0) return order;
    }
    return a.doc - b.doc;
  }
}
