import { Heap } from '../heap.js';
import type { Bits, Scores } from '../kernels/kernels.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import { type Matcher, NO_FLOOR } from '../query/matchers/matcher.js';
import { fillLive, type Leaf } from '../segment/leaf.js';
import type { HitCounter } from './hit-counter.js';
import type { RankedDoc, Ranking } from './ranking.js';

interface Scored {
  doc: number;
  score: number;
}

const FROM_THE_START: Scored = { doc: -1, score: Infinity };

const isWorse = (a: Scored, b: Scored): boolean => a.score < b.score || (a.score === b.score && a.doc > b.doc);

/** The highest scores; of equal ones, the earlier documents. It skips each window whose bound cannot get in. */
export class TopScores implements Ranking {
  private readonly best = new Heap(isWorse);
  /** What a document has to beat. */
  private floor = NO_FLOOR;
  private readonly hits: Bits;
  private readonly scores: Scores;

  constructor(
    private readonly shard: SearchableShard,
    private readonly size: number,
    private readonly counter: HitCounter,
    /** Only documents that come after this one are taken. */
    private readonly after: Scored = FROM_THE_START,
  ) {
    this.hits = shard.workspace.allocateBits();
    this.scores = shard.workspace.allocateScores();
  }

  order(leaves: readonly Leaf[]): readonly Leaf[] {
    return leaves;
  }

  collect(leaf: Leaf, matcher: Matcher): void {
    const { shard, counter, hits, scores } = this;
    const { kernels } = shard.workspace;
    const { windowCount } = leaf.segment;
    counter.enter(leaf, matcher);
    for (let window = matcher.nextWindow(0); window < windowCount; window = matcher.nextWindow(window + 1)) {
      const { isCounting } = counter;
      const isCompetitive = this.floor < 0 || matcher.maxScore(window) > this.floor;
      if (!(isCounting || isCompetitive) || !fillLive(leaf, window, hits)) continue;
      shard.checkpoint();
      const floor = isCounting ? NO_FLOOR : this.floor;
      if (!(isCompetitive ? matcher.score(window, hits, scores, floor) : matcher.narrow(window, hits))) continue;
      if (isCounting) counter.add(kernels.countBits(hits));
      if (isCompetitive && kernels.keepAbove(hits, scores, this.floor) !== 0)
        this.offer(leaf.base + window * WINDOW_DOCS);
    }
  }

  finish(): RankedDoc[] {
    const ranked = this.best.items.sort((a, b) => b.score - a.score || a.doc - b.doc);
    return ranked.map(({ doc, score }) => ({ doc, score, sort: [] }));
  }

  private offer(base: number): void {
    const { best, size, after } = this;
    const { kernels, selection, u16, f64 } = this.shard.workspace;
    const count = kernels.listBits(this.hits, selection);
    const scores = this.scores >>> 3;
    for (let i = 0; i < count; i++) {
      const doc = u16[(selection >>> 1) + i];
      const score = Math.fround(f64[scores + doc]);
      if (score <= this.floor) continue;
      if (score > after.score || (score === after.score && base + doc <= after.doc)) continue;
      if (best.size < size) best.push({ doc: base + doc, score });
      else best.replaceTop({ doc: base + doc, score });
      if (best.size === size) this.floor = best.top.score;
    }
  }
}
