import type { Bits, Scores } from '../kernels/kernels.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import { TermFilter } from '../query/matchers/filters.js';
import type { Filter } from '../query/matchers/matcher.js';
import type { Leaf } from '../segment/leaf.js';
import type { Segment } from '../segment/segment.js';
import { NESTED_PATH } from '../segment/metadata-fields.js';

/** The nested documents of one path. Undefined if the segment has none. */
export function pathFilter(segment: Segment, path: string): Filter | undefined {
  const terms = segment.terms(NESTED_PATH);
  const entry = terms?.find(Buffer.from(path));
  return terms && entry && new TermFilter(terms, entry);
}

/** The documents of a path that are nested in `doc`, however deeply. */
export function nestedIn({ segment: { nesting } }: Leaf, doc: number, path: string): number[] {
  const docs: number[] = [];
  if (nesting === undefined) return docs;
  for (let each = doc + 1, end = nesting.endOf(doc); each < end; each++) {
    if (nesting.pathOf(each) === path) docs.push(each);
  }
  return docs;
}

/** Answers for one document at a time what a matcher finds out for a window. It lives as long as the present scope. */
export class WindowProbe<Finder extends Filter> {
  private window = -1;
  private hasHits = false;
  private readonly hits: Bits;
  private readonly scores: Scores;

  constructor(
    private readonly segment: Segment,
    private readonly finder: Finder | undefined,
    /** Narrows a whole window to the matches, and scores them if scores will be asked for. */
    private readonly find: (finder: Finder, window: number, hits: Bits, scores: Scores) => boolean,
  ) {
    this.hits = segment.workspace.allocateBits();
    this.scores = segment.workspace.allocateScores();
  }

  matches(doc: number): boolean {
    if (doc >>> WINDOW_SHIFT !== this.window) this.load(doc >>> WINDOW_SHIFT);
    const own = doc % WINDOW_DOCS;
    return this.hasHits && (this.segment.workspace.u8[this.hits + (own >>> 3)] & (1 << (own & 7))) !== 0;
  }

  /** 0 if it does not match. */
  score(doc: number): number {
    if (!this.matches(doc)) return 0;
    return this.segment.workspace.f64[(this.scores >>> 3) + (doc % WINDOW_DOCS)];
  }

  private load(window: number): void {
    const { segment, finder, hits, scores } = this;
    this.window = window;
    segment.workspace.kernels.fillBits(hits, segment.docsIn(window));
    this.hasHits = finder?.nextWindow(window) === window && this.find(finder, window, hits, scores);
  }
}
