import { bitWidth } from '../../encoding/byte-writer.js';
import { DoubleList, IntList } from '../../encoding/lists.js';
import { WINDOW_DOCS, WINDOW_SHIFT, windowsFor } from '../../kernels/window.js';
import type { FileWriter } from '../file/file-writer.js';
import type { Extent } from '../file/pages.js';
import * as format from './format.js';
import type { ValueIndexWriter } from './value-index-writer.js';

const STEPS_MAX = 2 ** 31 - 1;

/** Writes a column in the layout of ./format.ts. */
export class ColumnWriter {
  private readonly table: Float64Array;
  private window = 0;
  private readonly counts = new Int32Array(WINDOW_DOCS);
  private readonly values = new DoubleList();
  /** By the index of the value. Nearly all have none. */
  private readonly residuals = new Map<number, number>();
  private readonly steps = new IntList();

  constructor(
    private readonly out: FileWriter,
    private readonly segmentDocs: number,
    private readonly index?: ValueIndexWriter,
  ) {
    this.table = new Float64Array(windowsFor(segmentDocs) * format.ENTRY_SLOTS);
  }

  /** Documents ascend, and so do the values of each. */
  add(doc: number, value: number, residual: number): void {
    while (doc >>> WINDOW_SHIFT > this.window) this.writeBlock();
    this.counts[doc & (WINDOW_DOCS - 1)]++;
    this.values.push(value);
    if (residual !== 0) this.residuals.set(this.values.length - 1, residual);
  }

  finish(): Extent {
    while (this.window < windowsFor(this.segmentDocs)) this.writeBlock();
    return this.out.section(this.table);
  }

  private writeBlock(): void {
    const entry = this.table.subarray(this.window * format.ENTRY_SLOTS);
    entry[format.OFFSET] = this.out.position;
    entry[format.VALUE_COUNT] = this.values.length;
    entry[format.COUNT_WIDTH] = this.writeCounts();
    this.writeValues(entry);
    if (this.residuals.size > 0) {
      entry[format.HAS_RESIDUALS] = 1;
      this.out.array(Int16Array.from(this.values.view(), (_, i) => this.residuals.get(i) ?? 0));
    }
    this.out.drain();
    this.index?.addWindow(this.counts, this.values.view(), entry[format.MIN], entry[format.MAX]);
    this.counts.fill(0);
    this.values.length = 0;
    this.residuals.clear();
    this.window++;
  }

  private writeCounts(): number {
    const docs = Math.min(WINDOW_DOCS, this.segmentDocs - this.window * WINDOW_DOCS);
    let anyBits = 0;
    for (let doc = 0; doc < docs; doc++) anyBits |= this.counts[doc];
    if (anyBits === 1 && this.values.length === docs) return format.ONE_EACH;
    this.out.packed(this.counts, docs, bitWidth(anyBits));
    return bitWidth(anyBits);
  }

  private writeValues(entry: Float64Array): void {
    const values = this.values.view();
    let min = Infinity;
    let max = -Infinity;
    let ascends = entry[format.COUNT_WIDTH] === format.ONE_EACH;
    for (let i = 0; i < values.length; i++) {
      ascends &&= values[i] >= max;
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    entry[format.MIN] = min;
    entry[format.MAX] = max;
    entry[format.ASCENDS] = Number(ascends);
    if (values.length === 0) return;

    const step = Number.isSafeInteger(max - min) ? commonStep(values, min) : undefined;
    if (step !== undefined && (max - min) / step <= STEPS_MAX) {
      entry[format.STEP] = step;
      entry[format.VALUE_WIDTH] = bitWidth((max - min) / step);
      this.steps.length = 0;
      for (let i = 0; i < values.length; i++) this.steps.push((values[i] - min) / step);
      this.out.packed(this.steps.values, values.length, entry[format.VALUE_WIDTH]);
    } else {
      const single = areFloats(values);
      entry[format.VALUE_WIDTH] = single ? format.F32_WIDTH : format.F64_WIDTH;
      this.out.array(single ? new Float32Array(values) : values);
    }
  }
}

function areFloats(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (Math.fround(values[i]) !== values[i]) return false;
  return true;
}

/** The greatest common divisor of the distances from `min`. Undefined unless all values are safe integers. */
function commonStep(values: Float64Array, min: number): number | undefined {
  let step = 0;
  for (let i = 0; i < values.length; i++) {
    if (!Number.isSafeInteger(values[i])) return undefined;
    for (let other = values[i] - min; step !== 1 && other !== 0;) {
      const remainder = step % other;
      step = other;
      other = remainder;
    }
  }
  return Math.max(step, 1);
}
