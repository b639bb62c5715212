import type { Bits, Pointer } from '../../kernels/kernels.js';
import { END, WINDOW_BYTES } from '../../kernels/window.js';
import type { PostingsCursor, TermEntry } from '../../segment/postings/postings-cursor.js';
import type { Segment } from '../../segment/segment.js';
import type { FieldTerms } from '../../segment/terms/field-terms.js';
import type { Filter } from './matcher.js';

export class AllFilter implements Filter {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;

  constructor(private readonly segment: Segment) {
    this.cost = this.countMin = this.countMax = segment.docCount;
  }

  nextWindow(window: number): number {
    return window < this.segment.windowCount ? window : END;
  }

  narrow(): boolean {
    return true;
  }
}

export class TermFilter implements Filter {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  protected readonly postings: PostingsCursor;

  constructor(terms: FieldTerms, entry: TermEntry) {
    this.cost = this.countMin = this.countMax = entry.docFrequency;
    this.postings = terms.postings(entry);
  }

  nextWindow(window: number): number {
    return this.postings.nextWindow(window);
  }

  narrow(window: number, hits: Bits): boolean {
    return this.postings.narrow(window, hits);
  }

  mark(window: number, bits: Bits): void {
    this.postings.mark(window, bits);
  }
}

/** Documents that were gathered beforehand, such as those of all the terms with some prefix. */
export class DocSet implements Filter {
  cost = 0;
  countMin = 0;
  countMax = 0;
  private readonly bits: Pointer;

  /** It starts empty. */
  constructor(private readonly segment: Segment) {
    const { workspace, windowCount } = segment;
    this.bits = workspace.allocate(windowCount * WINDOW_BYTES);
    for (let window = 0; window < windowCount; window++) workspace.kernels.clearBits(this.bitsOf(window));
  }

  addTerm(terms: FieldTerms, entry: TermEntry): void {
    this.segment.workspace.scoped(() => terms.postings(entry).markAll(this.bits));
  }

  add(doc: number): void {
    this.segment.workspace.u8[this.bits + (doc >>> 3)] |= 1 << (doc & 7);
  }

  /** Ends the adding. Undefined if nothing was added. */
  finish(): this | undefined {
    const { workspace, windowCount } = this.segment;
    for (let window = 0; window < windowCount; window++) this.cost += workspace.kernels.countBits(this.bitsOf(window));
    this.countMin = this.countMax = this.cost;
    return this.cost === 0 ? undefined : this;
  }

  nextWindow(window: number): number {
    const { workspace, windowCount } = this.segment;
    while (window < windowCount && workspace.kernels.countBits(this.bitsOf(window)) === 0) window++;
    return window < windowCount ? window : END;
  }

  narrow(window: number, hits: Bits): boolean {
    return this.segment.workspace.kernels.and(hits, this.bitsOf(window)) !== 0;
  }

  private bitsOf(window: number): Bits {
    return this.bits + window * WINDOW_BYTES;
  }
}
