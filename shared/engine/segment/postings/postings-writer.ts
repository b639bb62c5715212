import { bitWidth } from '../../encoding/byte-writer.js';
import { DoubleList, IntList } from '../../encoding/lists.js';
import type { TermsShape } from '../../indexing/document-sink.js';
import { END, WINDOW_BYTES, WINDOW_DOCS, WINDOW_SHIFT } from '../../kernels/window.js';
import type { FileWriter } from '../file/file-writer.js';
import * as format from './format.js';
import { LENGTH_OF_NORM } from './norms.js';

/** Writes the postings of one field, term after term, in the layout of ./format.ts. */
export class PostingsWriter {
  /** Of the current term. */
  docFrequency = 0;
  /** Of the field. */
  docCount = 0;
  totalFrequency = 0;

  // The postings that wait for their block to end, and where the last window among them starts.
  private readonly docs = new Int32Array(format.SPARSE_POSTINGS_MIN + WINDOW_DOCS);
  private readonly frequencies = new Int32Array(this.docs.length);
  private readonly positionGaps = new IntList(1024);
  private count = 0;
  private window = -1;
  private windowStart = 0;

  private readonly skips = new DoubleList();
  private readonly staged = new Int32Array(WINDOW_DOCS);
  private readonly seen: Uint8Array;

  constructor(
    private readonly out: FileWriter,
    private readonly shape: TermsShape,
    segmentDocs: number,
    private readonly norms: Uint8Array | undefined,
    private readonly pivotLength: number,
  ) {
    this.seen = new Uint8Array(segmentDocs);
  }

  /** Documents ascend. If the field has positions, `frequency` calls of `addPositionGap` follow. */
  add(doc: number, frequency: number): void {
    this.enterWindowOf(doc);
    const kept = this.shape.frequencies ? frequency : 1;
    this.docs[this.count] = doc;
    this.frequencies[this.count++] = kept;
    this.docFrequency++;
    this.totalFrequency += kept;
    this.docCount += 1 - this.seen[doc];
    this.seen[doc] = 1;
  }

  addPositionGap(gap: number): void {
    this.positionGaps.push(gap);
  }

  /** A term's occurrences `[from, to)`, in order. Each is a document in `slots`, and then its position if the field has any. */
  addOccurrences(slots: Int32Array, from: number, to: number): void {
    const stride = this.shape.positions ? 2 : 1;
    for (let at = from * stride, end = to * stride; at < end;) {
      this.enterWindowOf(slots[at]);
      at = this.addWindow(slots, at, end, stride);
    }
  }

  /** Returns what the dictionary keeps: an offset, or the document itself if `isInline`. */
  finishTerm(): number {
    const pointer = this.docFrequency > format.SPARSE_POSTINGS_MIN ? this.finishLongList() : this.finishShortList();
    this.count = this.windowStart = this.docFrequency = this.positionGaps.length = this.skips.length = 0;
    this.window = -1;
    return pointer;
  }

  private enterWindowOf(doc: number): void {
    if (doc >>> WINDOW_SHIFT === this.window) return;
    this.endWindow();
    this.window = doc >>> WINDOW_SHIFT;
  }

  /** Returns where the current window's occurrences end. Whether one starts a document is unpredictable, so no branch asks. */
  private addWindow(slots: Int32Array, start: number, end: number, stride: number): number {
    const { docs, frequencies, seen, window, positionGaps } = this;
    const gaps = positionGaps.reserve(stride === 2 ? (end - start) >> 1 : 0);
    const counted = Number(this.shape.frequencies);
    let last = this.count - 1;
    let gapCount = positionGaps.length;
    let unseen = 0;
    let at = start;
    for (let doc = END, position = 0, frequency = 0; at < end && slots[at] >>> WINDOW_SHIFT === window; at += stride) {
      // All ones if the document is the same.
      const repeats = ((slots[at] ^ doc) - 1) >> 31;
      last += 1 + repeats;
      docs[last] = doc = slots[at];
      frequencies[last] = frequency = 1 + (frequency & repeats & -counted);
      unseen += 1 - seen[doc];
      seen[doc] = 1;
      if (stride === 1) continue;
      gaps[gapCount++] = slots[at + 1] - (position & repeats);
      position = slots[at + 1];
    }
    const added = last + 1 - this.count;
    this.count += added;
    this.docFrequency += added;
    this.totalFrequency += counted ? (at - start) / stride : added;
    this.docCount += unseen;
    positionGaps.length = gapCount;
    return at;
  }

  private finishShortList(): number {
    if (format.isInline(this.shape, this.docFrequency)) return this.docs[0];
    const offset = this.out.position;
    this.writeBlock(this.count, 0, false);
    return offset;
  }

  private finishLongList(): number {
    this.endWindow();
    if (this.count > 0) this.emit(this.count, false);
    const { out } = this;
    const table = out.position;
    const { values, length } = this.skips;
    out.u32(length / format.ENTRY_SLOTS);
    for (let entry = 0; entry < length; entry += format.ENTRY_SLOTS) {
      out.u32(values[entry + format.FIRST_WINDOW]);
      out.u32(values[entry + format.LAST_WINDOW]);
      out.u32(table - values[entry + format.DISTANCE]);
      out.f32(values[entry + format.LOW_DILUTION]);
      out.f32(values[entry + format.HIGH_DILUTION]);
    }
    return table;
  }

  private endWindow(): void {
    if (this.count - this.windowStart >= format.DENSE_POSTINGS_MIN) {
      if (this.windowStart > 0) this.emit(this.windowStart, false);
      this.emit(this.count, true);
    } else if (this.count >= format.SPARSE_POSTINGS_MIN) {
      this.emit(this.count, false);
    }
    this.windowStart = this.count;
  }

  /** Writes the first `count` waiting postings as a block with a skip entry. */
  private emit(count: number, dense: boolean): void {
    const firstWindow = this.docs[0] >>> WINDOW_SHIFT;
    this.skips.push(firstWindow);
    this.skips.push(this.docs[count - 1] >>> WINDOW_SHIFT);
    this.skips.push(this.out.position);
    this.skips.push(this.dilution(count, format.LOW_PADDING));
    this.skips.push(this.dilution(count, format.HIGH_PADDING));

    this.out.u16(count);
    const positionCount = this.writeBlock(count, firstWindow << WINDOW_SHIFT, dense);
    this.docs.copyWithin(0, count, this.count);
    this.frequencies.copyWithin(0, count, this.count);
    this.count -= count;
    this.positionGaps.values.copyWithin(0, positionCount, this.positionGaps.length);
    this.positionGaps.length -= positionCount;
  }

  private dilution(count: number, paddingShare: number): number {
    const { docs, frequencies, norms } = this;
    const padding = paddingShare * this.pivotLength;
    let least = Infinity;
    for (let i = 0; i < count; i++) {
      const padded = padding + (norms === undefined ? 1 : LENGTH_OF_NORM[norms[docs[i]]]);
      if (padded < least * frequencies[i]) least = padded / frequencies[i];
    }
    return least;
  }

  /** All but the count. Returns the number of positions written. */
  private writeBlock(count: number, base: number, dense: boolean): number {
    const { out, staged, frequencies } = this;
    const header = out.length;
    out.u16(0);
    out.u8(0);
    const docWidth = dense ? this.writeDense(count) : this.writeGaps(count, base);

    let occurrences = 0;
    for (let i = 0; i < count; i++) {
      occurrences += frequencies[i];
      staged[i] = frequencies[i] - 1;
    }
    const frequencyWidth = this.writePacked(staged, count);
    const positionCount = this.shape.positions ? occurrences : 0;
    const positionWidth = this.writePacked(this.positionGaps.values, positionCount);

    out.bytes[header] = docWidth;
    out.bytes[header + 1] = frequencyWidth;
    out.bytes[header + 2] = positionWidth;
    out.drain();
    return positionCount;
  }

  private writeDense(count: number): number {
    const { out, docs } = this;
    out.reserve(WINDOW_BYTES);
    const { bytes, length } = out;
    bytes.fill(0, length, length + WINDOW_BYTES);
    for (let i = 0; i < count; i++) bytes[length + ((docs[i] >>> 3) & (WINDOW_BYTES - 1))] |= 1 << (docs[i] & 7);
    out.length += WINDOW_BYTES;
    return format.DENSE_WIDTH;
  }

  private writeGaps(count: number, base: number): number {
    const { docs, staged } = this;
    for (let i = 0, previous = base; i < count; previous = docs[i++]) staged[i] = docs[i] - previous;
    return this.writePacked(staged, count);
  }

  /** Returns the width. */
  private writePacked(values: Int32Array, count: number): number {
    let anyBits = 0;
    for (let i = 0; i < count; i++) anyBits |= values[i];
    this.out.packed(values, count, bitWidth(anyBits));
    return bitWidth(anyBits);
  }
}
