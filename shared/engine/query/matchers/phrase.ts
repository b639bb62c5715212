import { packedBytes } from '../../encoding/byte-writer.js';
import type { Bits, Pointer, Scores } from '../../kernels/kernels.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import { BUFFER_BYTES, type Workspace } from '../../kernels/workspace.js';
import type { PostingsCursor, TermEntry } from '../../segment/postings/postings-cursor.js';
import type { FieldTerms } from '../../segment/terms/field-terms.js';
import type { Bm25 } from '../bm25.js';
import { nextCommonWindow } from './conjunction.js';
import type { Matcher } from './matcher.js';
import { exactOccurrences, PositionalScan, type PositionsTest } from './positional-scan.js';

/** As many as fit the workspace's buffer, as candidates of two i32. */
const POSITIONS_MAX = BUFFER_BYTES / 8 - 16;
/** Reading positions costs about this much more than reading documents. */
const POSITIONS_COST = 8;
const TOO_MANY_POSITIONS = -1;

export interface PhraseTerm {
  readonly entry: TermEntry;
  /** Its position within the phrase. */
  readonly offset: number;
}

/**
 * An exact phrase. The positions of the rarest term, in the documents that have all terms, are the candidates, and
 * each further term strikes some out. So a common word's positions are read only where the rest of the phrase stands.
 */
export class PhraseMatcher implements Matcher {
  readonly cost: number;
  readonly countMin = 0;
  readonly countMax: number;
  private readonly workspace: Workspace;
  /** The rarest first. */
  private readonly cursors: PostingsCursor[];
  private readonly offsets: number[];
  private readonly starts: Pointer;
  private readonly padding: number;

  constructor(
    private readonly terms: FieldTerms,
    phrase: readonly PhraseTerm[],
    private readonly bm25: Bm25,
    private readonly weight: number,
  ) {
    const byRarity = phrase.toSorted((a, b) => a.entry.docFrequency - b.entry.docFrequency);
    this.workspace = terms.file.workspace;
    this.cursors = byRarity.map(({ entry }) => terms.postings(entry));
    this.offsets = byRarity.map(({ offset }) => offset);
    this.countMax = byRarity[0].entry.docFrequency;
    this.cost = this.countMax * POSITIONS_COST;
    this.starts = this.workspace.allocate((WINDOW_DOCS + 1) * 4);
    this.padding = bm25.padding(terms);
  }

  nextWindow(window: number): number {
    return nextCommonWindow(this.cursors, window);
  }

  /** A phrase is in no document more often than any of its terms. */
  maxScore(window: number): number {
    let dilution = 0;
    for (const cursor of this.cursors) {
      if (cursor.nextWindow(window) !== window) return 0;
      dilution = Math.max(dilution, cursor.dilution(this.padding));
    }
    return this.bm25.bound(this.weight, dilution);
  }

  narrow(window: number, hits: Bits): boolean {
    return this.hasAllTerms(window, hits) && this.findPhrases(window, hits) > 0;
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    if (!this.hasAllTerms(window, hits)) return false;
    if (floor > 0 && !this.couldBeat(window, hits, scores, floor)) return false;
    const count = this.findPhrases(window, hits);
    if (count === 0) return false;
    const { kernels, integers, selection, lanes } = this.workspace;
    this.bm25.scoreSelection(this.terms, window, count, integers, 32, this.weight);
    kernels.spreadScores(selection, count, lanes, scores);
    return true;
  }

  private hasAllTerms(window: number, hits: Bits): boolean {
    for (const cursor of this.cursors) if (!cursor.narrow(window, hits)) return false;
    return true;
  }

  /** Keeps the hits that would beat the floor if the phrase stood wherever its rarest term does. */
  private couldBeat(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    const { kernels, integers, selection, lanes } = this.workspace;
    const rarest = this.cursors[0];
    const count = rarest.select(window, hits);
    kernels.copy(integers, rarest.frequencies(), packedBytes(rarest.count, rarest.frequencyWidth));
    this.bm25.scoreSelection(this.terms, window, count, integers, rarest.frequencyWidth, this.weight);
    return kernels.spreadScoresFrom(selection, count, lanes, floor, hits, scores) !== 0;
  }

  /** Narrows and selects the hits, leaves their frequencies less one in `integers`, and returns how many there are. */
  private findPhrases(window: number, hits: Bits): number {
    const { kernels, selection, integers, buffer } = this.workspace;
    let candidates = 0;
    let docs = 0;
    for (let term = 0; term < this.cursors.length; term++) {
      candidates = this.strikeOut(term, window, hits, candidates);
      if (candidates === TOO_MANY_POSITIONS) return this.findOneByOne(window, hits);
      if (candidates === 0) return 0;
      if (term > 0) docs = kernels.selectCandidates(buffer, candidates, hits, selection, integers);
    }
    return docs;
  }

  /** Returns the number of candidates that are left. */
  private strikeOut(term: number, window: number, hits: Bits, candidates: number): number {
    const { starts } = this;
    const { kernels, selection, buffer, u32 } = this.workspace;
    const cursor = this.cursors[term];
    const count = cursor.select(window, hits);
    cursor.positionStarts(starts);
    const from = u32[(starts >>> 2) + (u32[selection >>> 2] >>> 16)] & ~7;
    const to = u32[(starts >>> 2) + (u32[(selection >>> 2) + count - 1] >>> 16) + 1];
    if (to - from > POSITIONS_MAX) return TOO_MANY_POSITIONS;
    const gaps = cursor.positionGaps(from, to);
    const width = cursor.positionWidth;
    const offset = this.offsets[term];
    if (term === 0) return kernels.listCandidates(selection, count, starts, gaps, width, from, offset, buffer);
    return kernels.keepCandidates(selection, starts, gaps, width, from, offset, buffer, candidates);
  }

  /** For a window of very long documents. */
  private findOneByOne(window: number, hits: Bits): number {
    const { selection, integers, u32 } = this.workspace;
    const found: number[] = [];
    const hasPhrase: PositionsTest = (doc, positions) => {
      const frequency = exactOccurrences(positions, this.offsets);
      if (frequency > 0) found.push(doc, frequency);
      return frequency > 0;
    };
    this.workspace.scoped(() => new PositionalScan(this.workspace, this.cursors).narrow(window, hits, hasPhrase));
    for (let i = 0; i < found.length / 2; i++) {
      u32[(selection >>> 2) + i] = (i << 16) | found[2 * i];
      u32[(integers >>> 2) + i] = found[2 * i + 1] - 1;
    }
    return found.length / 2;
  }
}
