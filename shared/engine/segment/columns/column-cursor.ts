import { packedBytes } from '../../encoding/byte-writer.js';
import type { Pointer } from '../../kernels/kernels.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import { joinLong, type Numeric } from '../../numeric.js';
import type { Column } from './column.js';
import * as format from './format.js';

/** Decodes a column a window at a time, in any order. Documents are numbered from the window's start. */
export class ColumnCursor {
  window = -1;
  /** By document, and ascending within one. A long beyond 2^53 is rounded here: see `exact`. */
  values: Float64Array;
  /** Document `d` has `values[starts[d]..starts[d + 1])`. Undefined if each has exactly one, `values[d]`. */
  starts: Uint32Array | undefined;
  residuals: Int16Array | undefined;

  private readonly inWorkspace: Float64Array;
  private ownStarts: Uint32Array | undefined;

  constructor(
    private readonly column: Column,
    /** Holds `values` whenever `starts` is undefined, for the kernels. */
    readonly pointer: Pointer,
  ) {
    this.values = this.inWorkspace = new Float64Array(column.file.workspace.f64.buffer, pointer, WINDOW_DOCS);
  }

  load(window: number): void {
    if (window !== this.window) this.reload(window);
  }

  /** For a cursor whose memory others use too. */
  reload(window: number): void {
    const { column } = this;
    this.window = window;
    const count = column.valueCountIn(window);
    const valuesOffset = this.readStarts(column.slot(window, format.OFFSET));
    this.values = count <= WINDOW_DOCS ? this.inWorkspace : new Float64Array(count);
    const width = column.slot(window, format.VALUE_WIDTH);
    for (let done = 0; done < count; done += WINDOW_DOCS) {
      const part = Math.min(WINDOW_DOCS, count - done);
      this.decode(valuesOffset + (done / 8) * width, part, width);
      if (this.values !== this.inWorkspace) this.values.set(this.inWorkspace.subarray(0, part), done);
    }
    this.residuals = undefined;
    if (column.slot(window, format.HAS_RESIDUALS) === 0) return;
    const extent = { offset: valuesOffset + packedBytes(count, width), length: count * 2 };
    this.residuals = new Int16Array(column.file.read(extent).buffer);
  }

  /** `values[index]` of a field of whole numbers, exact to 64 bits. */
  exact(index: number): Numeric {
    return joinLong(this.values[index], this.residuals?.[index] ?? 0);
  }

  /** Returns the offset of the values. */
  private readStarts(offset: number): number {
    const { file, docCount } = this.column;
    const width = this.column.slot(this.window, format.COUNT_WIDTH);
    if (width === format.ONE_EACH) {
      this.starts = undefined;
      return offset;
    }
    const { kernels, integers, u32 } = file.workspace;
    const docs = Math.min(WINDOW_DOCS, docCount - this.window * WINDOW_DOCS);
    kernels.unpack(file.view(offset, packedBytes(docs, width)), width, docs, integers);
    kernels.prefixSum(integers, docs, 0, 0);
    this.starts = this.ownStarts ??= new Uint32Array(WINDOW_DOCS + 1);
    this.starts.set(u32.subarray(integers >>> 2, (integers >>> 2) + docs), 1);
    return offset + packedBytes(docs, width);
  }

  private decode(offset: number, count: number, width: number): void {
    const { column, window, pointer } = this;
    const { kernels, integers } = column.file.workspace;
    const encoded = column.file.view(offset, packedBytes(count, width));
    if (width === format.F64_WIDTH) return kernels.copy(pointer, encoded, count * 8);
    if (width === format.F32_WIDTH) return kernels.widenFloats(encoded, count, pointer);
    kernels.unpack(encoded, width, count, integers);
    kernels.widenIntegers(integers, count, column.minIn(window), column.slot(window, format.STEP), pointer);
  }
}
