import { packedBytes } from '../../encoding/byte-writer.js';
import type { TermsShape } from '../../indexing/document-sink.js';
import type { Bits, Kernels, Pointer } from '../../kernels/kernels.js';
import { END, WINDOW_BYTES, WINDOW_SHIFT } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import type { PagedFile } from '../file/paged-file.js';
import * as format from './format.js';

/** What the dictionary knows of a term. */
export interface TermEntry {
  readonly docFrequency: number;
  readonly pointer: number;
}

const { ENTRY_SLOTS, FIRST_WINDOW, LAST_WINDOW, DISTANCE, LOW_DILUTION, HIGH_DILUTION } = format;

/** Reads one term's postings by window, in any order. It lives in the workspace, so only as long as its scope. */
export class PostingsCursor {
  readonly blockCount: number;
  /** The block that the last call was about. */
  private block = 0;

  // The block that was decoded last. `docs` holds bits if it is dense, else a u32 for each posting and then END.
  private decoded = -1;
  readonly docs: Pointer;
  dense = false;
  count = 0;
  frequencyWidth = 0;
  positionWidth = 0;
  private frequenciesOffset = 0;

  private readonly workspace: Workspace;
  private readonly kernels: Kernels;
  /** The skip table's first u32 slot. A short list gets an entry made up for it. */
  private readonly skips: number;

  constructor(
    private readonly file: PagedFile,
    private readonly shape: TermsShape,
    private readonly entry: TermEntry,
  ) {
    const workspace = (this.workspace = file.workspace);
    this.kernels = workspace.kernels;
    const isLong = entry.docFrequency > format.SPARSE_POSTINGS_MIN;
    this.docs = workspace.allocate(4 * (isLong ? format.SPARSE_POSTINGS_MAX : entry.docFrequency));
    this.blockCount = isLong ? workspace.u8.readUInt32LE(file.view(entry.pointer, 4)) : 1;
    const tableBytes = this.blockCount * ENTRY_SLOTS * 4;
    const table = workspace.allocate(tableBytes);
    this.skips = table >>> 2;
    if (isLong) file.copyTo(table, entry.pointer + 4, tableBytes);
    else this.openShortList();
  }

  /** The first window from `window` on that has a posting, or END. */
  nextWindow(window: number): number {
    if (!this.moveTo(window)) return END;
    const first = this.skip(FIRST_WINDOW);
    if (first >= window) return first;
    this.decode(this.block);
    return this.workspace.u32[(this.docs >>> 2) + this.firstIndexIn(window)] >>> WINDOW_SHIFT;
  }

  /** Of the block that `nextWindow` found; zero if unknown. See ./format.ts. */
  dilution(padding: number): number {
    const { f32 } = this.workspace;
    const entry = this.skips + this.block * ENTRY_SLOTS;
    return format.dilutionAt(padding, f32[entry + LOW_DILUTION], f32[entry + HIGH_DILUTION]);
  }

  /** Narrows `hits` to the term's documents. Returns false, leaving `hits` undefined, if none is left. */
  narrow(window: number, hits: Bits): boolean {
    if (!this.enter(window)) return false;
    return (this.dense ? this.kernels.and(hits, this.docs) : this.selectSparse(window, hits)) !== 0;
  }

  /** As `narrow`, but lists the postings that are left in the workspace's selection, and returns how many. */
  select(window: number, hits: Bits): number {
    if (!this.enter(window)) return 0;
    if (!this.dense) return this.selectSparse(window, hits);
    return this.kernels.selectDense(this.docs, hits, this.workspace.selection);
  }

  /** Sets the bits of the term's documents in one window. */
  mark(window: number, bits: Bits): void {
    if (!this.enter(window)) return;
    if (this.dense) this.kernels.or(bits, this.docs);
    else this.kernels.markSparse(this.docs + 4 * this.firstIndexIn(window), window << WINDOW_SHIFT, bits);
  }

  /** Sets the bit of each of the term's documents in a bit set that spans the segment. */
  markAll(bits: Pointer): void {
    for (let block = 0; block < this.blockCount; block++) {
      this.decode(block);
      if (this.dense) this.kernels.or(bits + this.skip(FIRST_WINDOW) * WINDOW_BYTES, this.docs);
      else this.kernels.markDocs(this.docs, this.count, bits);
    }
  }

  /** The first document of the decoded block's first window. */
  get base(): number {
    return this.skip(FIRST_WINDOW) << WINDOW_SHIFT;
  }

  /** A view of the decoded block's packed frequencies. */
  frequencies(): Pointer {
    if (this.frequencyWidth === 0) return this.docs;
    return this.file.view(this.frequenciesOffset, packedBytes(this.count, this.frequencyWidth));
  }

  /** Writes, as u32, the index of each posting's first position in the decoded block, and then their number. */
  positionStarts(starts: Pointer): void {
    this.workspace.u32[starts >>> 2] = 0;
    this.kernels.unpack(this.frequencies(), this.frequencyWidth, this.count, starts + 4);
    this.kernels.prefixSum(starts + 4, this.count, 0, 1);
  }

  /** A view of the decoded block's packed position gaps `[from, to)`. `from` is a multiple of 8, so it starts a byte. */
  positionGaps(from: number, to: number): Pointer {
    if (this.positionWidth === 0) return this.docs;
    const start = this.frequenciesOffset + packedBytes(this.count, this.frequencyWidth);
    return this.file.view(start + (from / 8) * this.positionWidth, packedBytes(to - from, this.positionWidth));
  }

  decode(block: number): void {
    this.block = block;
    if (this.decoded === block) return;
    this.decoded = block;
    const { u8, u32 } = this.workspace;
    const offset = this.entry.pointer - this.skip(DISTANCE);
    const countBytes = this.entry.docFrequency > format.SPARSE_POSTINGS_MIN ? format.COUNT_BYTES : 0;
    const headerBytes = countBytes + format.WIDTHS_BYTES;
    const header = this.file.view(offset, headerBytes);
    this.count = countBytes === 0 ? this.entry.docFrequency : u8[header] | (u8[header + 1] << 8);
    const docWidth = u8[header + countBytes];
    this.frequencyWidth = u8[header + countBytes + 1];
    this.positionWidth = u8[header + countBytes + 2];
    this.dense = docWidth === format.DENSE_WIDTH;

    const docBytes = this.dense ? WINDOW_BYTES : packedBytes(this.count, docWidth);
    const packed = this.file.view(offset + headerBytes, docBytes);
    this.frequenciesOffset = offset + headerBytes + docBytes;
    if (this.dense) return this.workspace.copyBits(this.docs, packed);
    this.kernels.unpack(packed, docWidth, this.count, this.docs);
    this.kernels.prefixSum(this.docs, this.count, this.base, 0);
    u32[(this.docs >>> 2) + this.count] = END;
  }

  private openShortList(): void {
    const { u32 } = this.workspace;
    const docs = this.docs >>> 2;
    for (let slot = 0; slot < ENTRY_SLOTS; slot++) u32[this.skips + slot] = 0;
    if (format.isInline(this.shape, this.entry.docFrequency)) {
      this.decoded = 0;
      this.count = 1;
      u32[docs] = this.entry.pointer;
      u32[docs + 1] = END;
    } else {
      this.decode(0);
    }
    u32[this.skips + FIRST_WINDOW] = u32[docs] >>> WINDOW_SHIFT;
    u32[this.skips + LAST_WINDOW] = u32[docs + this.count - 1] >>> WINDOW_SHIFT;
  }

  private skip(slot: number): number {
    return this.workspace.u32[this.skips + this.block * ENTRY_SLOTS + slot];
  }

  /** Moves to the first block that ends at or after `window`, if there is one. */
  private moveTo(window: number): boolean {
    const { u32 } = this.workspace;
    const lastWindows = this.skips + LAST_WINDOW;
    let { block } = this;
    while (block > 0 && u32[lastWindows + (block - 1) * ENTRY_SLOTS] >= window) block--;
    while (block < this.blockCount - 1 && u32[lastWindows + block * ENTRY_SLOTS] < window) block++;
    this.block = block;
    return u32[lastWindows + block * ENTRY_SLOTS] >= window;
  }

  /** Decodes the block that covers `window`, if there is one. */
  private enter(window: number): boolean {
    if (!this.moveTo(window) || this.skip(FIRST_WINDOW) > window) return false;
    this.decode(this.block);
    return true;
  }

  private selectSparse(window: number, hits: Bits): number {
    const from = this.firstIndexIn(window);
    return this.kernels.selectSparse(this.docs, from, window << WINDOW_SHIFT, hits, this.workspace.selection);
  }

  private firstIndexIn(window: number): number {
    const { u32 } = this.workspace;
    const docs = this.docs >>> 2;
    const target = window << WINDOW_SHIFT;
    if (u32[docs] >= target) return 0;
    let low = 1;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      if (u32[docs + middle] < target) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
