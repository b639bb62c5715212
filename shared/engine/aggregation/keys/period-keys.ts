import { illegalArgument } from '#shared/errors/common.js';
import { TIME_MS_MAX } from '#shared/time/calendar.js';
import type { Rounding } from '#shared/time/rounding.js';
import type { Kernels } from '../../kernels/kernels.js';
import type { Leaf } from '../../segment/leaf.js';
import { NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { AggregationMemory } from '../memory.js';
import type { ValueRows } from '../values/value-reader.js';
import { KeyTable } from './key-table.js';
import type { Identify, RangeKeys } from './keys.js';

const CELLS = 1024;

/** A field of numbers may hold what no calendar reaches. */
export function checkTime(timeMs: number): number {
  if (Math.abs(timeMs) <= TIME_MS_MAX) return timeMs;
  throw illegalArgument(`[${timeMs}] milliseconds from 1970 is out of range for a date`);
}

/**
 * Periods of time. A key is the start of one.
 *
 * Rounding by a calendar is slow, so it is done about once for each period. Documents in time order mostly fall in the
 * period of the one before. For others, time is cut into cells about a period long, and each cell remembers the two
 * periods that were last met in it.
 */
export class PeriodKeys implements RangeKeys {
  private readonly starts: KeyTable;
  private readonly ends: BucketSlots<Float64Array>;
  private readonly recent: Int32Array;
  private cellsPerMs = 0;

  constructor(
    private readonly rounding: Rounding,
    memory: AggregationMemory,
  ) {
    this.starts = new KeyTable(memory);
    this.ends = new BucketSlots(Float64Array, memory);
    this.recent = memory.allocate(Int32Array, 2 * CELLS);
  }

  get limit(): number {
    return this.starts.size;
  }

  forLeaf({ segment }: Leaf): Identify {
    return (rows, ids) => this.identify(rows, ids, segment.workspace.kernels);
  }

  idOfRange(min: number, max: number): number {
    const id = this.idOf(min);
    return this.holds(id, max) ? id : NONE;
  }

  periodOf(timeMs: number): { id: number; endMs: number } {
    const id = this.idOf(timeMs);
    return { id, endMs: this.ends.get(id) };
  }

  keyOf(id: number): number {
    return this.starts.valueAt(id);
  }

  private identify({ count, values, at }: ValueRows, ids: Int32Array, kernels: Kernels): void {
    for (let row = 0; row < count;) {
      const id = this.idOf(values[at[row]]);
      ids[row++] = id;
      // Two rows in one period suggest a run, which is worth a call.
      if (row < 2 || ids[row - 2] !== id) continue;
      const [start, end] = [this.starts.valueAt(id), this.ends.get(id)];
      row = kernels.idsOfRun(values.byteOffset, at.byteOffset, row, count, start, end, id, ids.byteOffset);
    }
  }

  idOf(timeMs: number): number {
    const { recent } = this;
    const cell = 2 * ((timeMs * this.cellsPerMs) & (CELLS - 1));
    if (this.holds(recent[cell], timeMs)) return recent[cell];
    if (this.holds(recent[cell + 1], timeMs)) return recent[cell + 1];
    recent[cell + 1] = recent[cell];
    return (recent[cell] = this.round(timeMs));
  }

  private holds(id: number, timeMs: number): boolean {
    return timeMs >= this.starts.valueAt(id) && timeMs < this.ends.get(id);
  }

  private round(timeMs: number): number {
    const known = this.starts.size;
    const start = this.rounding.round(Math.floor(checkTime(timeMs)));
    const id = this.starts.idOf(start, 0);
    if (id === known) this.ends.set(id, this.rounding.next(start));
    this.cellsPerMs ||= 1 / (this.ends.get(id) - start);
    return id;
  }
}
