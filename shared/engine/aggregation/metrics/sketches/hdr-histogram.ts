// Tene's high dynamic range histogram: each power of two is cut into equal cells, enough for so many decimal digits.
import { illegalArgument } from '#shared/errors/common.js';
import {
  type Distribution,
  type DistributionSketch,
  joinWeighted,
  type SketchMethod,
  sumOf,
  type Weighted,
} from './distribution.js';

const CELL_BYTES = 64;

/** The width of the cell that holds a value. */
type WidthAt = (value: number) => number;

export function hdrHistogram(digits: number): SketchMethod {
  const cellBits = Math.ceil(Math.log2(10 ** digits));
  const widthAt: WidthAt = (value) => Math.max(2 ** (Math.floor(Math.log2(value)) - cellBits), Number.MIN_VALUE);
  return {
    name: 'hdr',
    sketch: (reserve) => sketch(widthAt, reserve),
    join: (partials) => distribution(joinWeighted(partials), widthAt),
  };
}

function sketch(widthAt: WidthAt, reserve: (bytes: number) => void): DistributionSketch {
  /** By where each cell starts. */
  const counts = new Map<number, number>();
  return {
    add(value) {
      if (value < 0) throw illegalArgument(`[hdr] takes no negative value, and found [${value}]: use [tdigest]`);
      const start = value - (value % widthAt(value));
      const count = counts.get(start) ?? 0;
      if (count === 0) reserve(CELL_BYTES);
      counts.set(start, count + 1);
    },
    partial: () => [[...counts.keys()], [...counts.values()]],
  };
}

function distribution([starts, counts]: Weighted, widthAt: WidthAt): Distribution {
  const total = sumOf(counts);
  // A cell is shown by its last value, in steps of the narrowest cell in use.
  const step = widthAt(starts.find((start) => start > 0) ?? 0);
  return {
    quantile(share) {
      let wanted = Math.max(1, Math.ceil(share * (1 - Number.EPSILON) * total));
      const start = starts.find((_, i) => (wanted -= counts[i]) <= 0) ?? NaN;
      return start === 0 || share === 0 ? start : start + widthAt(start) - step;
    },
    shareBelow: (value) => sumOf(counts.filter((_, i) => starts[i] <= value)) / total,
  };
}
