import { once } from '#shared/runtime/once.js';
import { packedBytes } from '../../encoding/byte-writer.js';
import type { Pointer } from '../../kernels/kernels.js';
import { WINDOW_DOCS, WINDOW_SHIFT, windowsFor } from '../../kernels/window.js';
import type { ColumnInfo } from '../directory.js';
import type { PagedFile } from '../file/paged-file.js';
import { FieldTerms } from '../terms/field-terms.js';
import { ColumnCursor } from './column-cursor.js';
import * as format from './format.js';

/** Of a double's 53 bits, a float's digits take 24 and the carries of a window 12. */
const EXACT_FLOAT_RATIO = 2 ** 17;

/** The windows `[from, to)`, and their values as terms, if they have been written so. See ./value-index-writer.ts. */
export interface ValueRun {
  readonly from: number;
  readonly to: number;
  readonly terms?: () => FieldTerms;
}

/** One field's column in one segment. It knows each window's bounds without reading it. Deleted documents count. */
export class Column {
  readonly windowCount: number;
  /** Infinity and -Infinity if there is no value, here and for a window. */
  readonly min: number = Infinity;
  readonly max: number = -Infinity;
  /** Empty unless some run has terms. */
  readonly valueRuns: readonly ValueRun[];
  private readonly table: Float64Array;

  constructor(
    readonly file: PagedFile,
    info: ColumnInfo,
    readonly docCount: number,
  ) {
    this.table = new Float64Array(file.read(info.table).buffer);
    this.windowCount = windowsFor(docCount);
    const runs = info.valueRuns?.some(({ terms }) => terms) ? info.valueRuns : [];
    this.valueRuns = runs.map(({ from, to, terms }) => ({
      from,
      to,
      terms: terms && once(() => new FieldTerms(file, terms)),
    }));
    for (let window = 0; window < this.windowCount; window++) {
      this.min = Math.min(this.min, this.minIn(window));
      this.max = Math.max(this.max, this.maxIn(window));
    }
  }

  /** A cursor lives in the workspace, so only as long as its scope. `values` is where it decodes to. */
  cursor(values: Pointer = this.file.workspace.allocate(WINDOW_DOCS * 8)): ColumnCursor {
    return new ColumnCursor(this, values);
  }

  /** One document's value, where each has exactly one, without decoding the others. */
  onlyValueOf(doc: number): number {
    const window = doc >>> WINDOW_SHIFT;
    const width = this.slot(window, format.VALUE_WIDTH);
    const bit = (doc & (WINDOW_DOCS - 1)) * width;
    const length = packedBytes(1, (bit & 7) + width);
    const at = this.file.view(this.slot(window, format.OFFSET) + (bit >>> 3), length);
    const { u8, kernels } = this.file.workspace;
    if (width === format.F64_WIDTH) return u8.readDoubleLE(at);
    if (width === format.F32_WIDTH) return u8.readFloatLE(at);
    const steps = kernels.bitsAt(at, bit & 7, width);
    return this.minIn(window) + steps * this.slot(window, format.STEP);
  }

  /** In a window that ascends: the first of its documents to have at least `value`, or else their number. */
  firstAtLeast(window: number, value: number): number {
    const count = this.valueCountIn(window);
    const [min, max] = [this.minIn(window), this.maxIn(window)];
    if (value <= min || value > max) return value <= min ? 0 : count;
    const width = this.slot(window, format.VALUE_WIDTH);
    const packed = this.file.view(this.slot(window, format.OFFSET), packedBytes(count, width));
    const guess = Math.floor((count * (value - min)) / (max - min));
    const steps = Math.ceil((value - min) / this.slot(window, format.STEP));
    return this.file.workspace.kernels.firstAtLeast(packed, width, count, guess, steps);
  }

  /**
   * Writes, as i32, how far the value of each of `docs` lies from `origin`, without making a double of it.
   * Returns false, and does nothing, unless each document of the window has one whole number.
   */
  distancesIn(window: number, docs: Pointer, count: number, origin: number, distances: Pointer): boolean {
    const width = this.slot(window, format.VALUE_WIDTH);
    if (width >= format.F32_WIDTH || !this.hasOneEachIn(window)) return false;
    const { kernels, integers } = this.file.workspace;
    const valueCount = this.valueCountIn(window);
    kernels.unpack(
      this.file.view(this.slot(window, format.OFFSET), packedBytes(valueCount, width)),
      width,
      valueCount,
      integers,
    );
    kernels.idsOfIntegers(
      integers,
      docs,
      count,
      this.minIn(window) - origin,
      this.slot(window, format.STEP),
      distances,
    );
    return true;
  }

  /** Whether a double holds the sum of any 4,096 of a window's values without rounding. */
  sumsExactlyIn(window: number): boolean {
    const [min, max] = [this.minIn(window), this.maxIn(window)];
    const width = this.slot(window, format.VALUE_WIDTH);
    if (width === format.F32_WIDTH) return min > 0 && max < min * EXACT_FLOAT_RATIO;
    return width < format.F32_WIDTH && Math.max(-min, max) * WINDOW_DOCS <= Number.MAX_SAFE_INTEGER;
  }

  minIn(window: number): number {
    return this.slot(window, format.MIN);
  }

  maxIn(window: number): number {
    return this.slot(window, format.MAX);
  }

  valueCountIn(window: number): number {
    return this.slot(window, format.VALUE_COUNT);
  }

  hasOneEachIn(window: number): boolean {
    return this.slot(window, format.COUNT_WIDTH) === format.ONE_EACH;
  }

  /** Whether each document has one whole number, and none has a lower one than the document before. */
  ascendsIn(window: number): boolean {
    return this.slot(window, format.ASCENDS) === 1 && this.slot(window, format.VALUE_WIDTH) < format.F32_WIDTH;
  }

  slot(window: number, slot: number): number {
    return this.table[window * format.ENTRY_SLOTS + slot];
  }
}
