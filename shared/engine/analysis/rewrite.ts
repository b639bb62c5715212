import type { Passage } from './passage.js';

interface Edit {
  /** In the original. */
  readonly start: number;
  readonly end: number;
  /** In the result. */
  readonly newStart: number;
  readonly newEnd: number;
}

/** A text with parts replaced, and the way back from the result's offsets to the original's. */
export class Rewrite {
  private written = '';
  private read = 0;
  /** Only those that change the length. */
  private readonly edits: Edit[] = [];

  constructor(
    private readonly original: string,
    private readonly passage: Passage,
  ) {}

  get result(): string {
    return this.written + this.original.slice(this.read);
  }

  /** `start` is not before the end of the last replacement. */
  replace(start: number, end: number, replacement: string): void {
    this.passage.spend(replacement.length);
    const newStart = this.written.length + start - this.read;
    this.written += this.original.slice(this.read, start) + replacement;
    this.read = end;
    if (replacement.length !== end - start) this.edits.push({ start, end, newStart, newEnd: this.written.length });
  }

  /** What a replacement has beyond the length of the replaced text belongs to that text's last character. */
  originalOffset(offset: number): number {
    const edit = this.lastEditFrom(offset);
    if (edit === undefined) return offset;
    if (offset >= edit.newEnd) return edit.end + offset - edit.newEnd;
    return Math.max(edit.start, Math.min(edit.start + offset - edit.newStart, edit.end - 1));
  }

  private lastEditFrom(offset: number): Edit | undefined {
    let [low, high] = [0, this.edits.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.edits[middle].newStart <= offset) low = middle + 1;
      else high = middle;
    }
    return low === 0 ? undefined : this.edits[low - 1];
  }
}
