import type { SortValue } from '#proto/v1/search.js';
import { shortestFloat } from '#shared/json/float.js';
import type { Numeric } from '../numeric.js';
import type { SortSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import type { LeafKey, SortKey } from './sort-key.js';
import { indexToSortBy } from './value-index.js';

const LONG_MAX = 2n ** 63n - 1n;
const LONG_MIN = -(2n ** 63n);

export type Precision = 'whole' | 'single' | 'double';

export class NumberKey implements SortKey<Numeric> {
  readonly needsScores = false;
  readonly favoursLate: boolean;
  private readonly sign: number;
  private readonly missing: Numeric;

  /** Without a `missing` value, a document that has none gets the type's extreme, which clients see. */
  constructor(
    private readonly field: string,
    private readonly spec: SortSpec,
    private readonly precision: Precision,
    missing: Numeric | undefined,
  ) {
    this.favoursLate = spec.descending;
    this.sign = spec.descending ? -1 : 1;
    const [lowest, highest] = precision === 'whole' ? [LONG_MIN, LONG_MAX] : [-Infinity, Infinity];
    this.missing = missing ?? (spec.descending === (spec.missing === '_first') ? highest : lowest);
  }

  forLeaf({ segment }: Leaf): LeafKey<Numeric> {
    const { sign, missing, spec, precision } = this;
    const column = segment.column(this.field);
    const cursor = column?.cursor();
    const missingRank = sign * Number(missing);
    return {
      bestRank(window) {
        if (column === undefined) return missingRank;
        const best = sign > 0 ? column.minIn(window) : -column.maxIn(window);
        return column.hasOneEachIn(window) ? best : Math.min(best, missingRank);
      },
      load: (window) => cursor?.load(window),
      rank(doc) {
        const index = indexToSortBy(cursor, doc, spec);
        return cursor === undefined || index < 0 ? missingRank : sign * cursor.values[index];
      },
      value(doc) {
        const index = indexToSortBy(cursor, doc, spec);
        if (cursor === undefined || index < 0) return missing;
        return precision === 'whole' ? cursor.exact(index) : cursor.values[index];
      },
      rankOf: (value) => sign * Number(value),
    };
  }

  compare(a: Numeric, b: Numeric): number {
    return this.sign * (Number(a > b) - Number(a < b));
  }

  toWire(value: Numeric): SortValue {
    if (this.precision === 'whole') return { integer: String(value) };
    return { real: this.precision === 'single' ? shortestFloat(Number(value)) : Number(value) };
  }
}
