import type { SortValue } from '#proto/v1/search.js';
import { shortestFloat } from '#shared/json/float.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { Numeric } from '../numeric.js';
import type { SortSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import type { LeafKey, SortKey } from './sort-key.js';
import { indexToSortBy } from './value-index.js';

const LONG_MAX = 2n ** 63n - 1n;
const LONG_MIN = -(2n ** 63n);

export type Precision = 'whole' | 'single' | 'double';

/** How the numbers of a sort are read from a request and shown in hits. */
export interface NumberStyle {
  readonly precision: Precision;
  /** Without it, a document that has no value gets the type's extreme, which clients see. */
  readonly missing: Numeric | undefined;
  read(value: JsonScalar): Numeric;
  readonly show: ((value: Numeric) => string) | undefined;
}

export class NumberKey implements SortKey<Numeric> {
  readonly needsScores = false;
  readonly favoursLate: boolean;
  protected readonly sign: number;
  protected readonly missing: Numeric;

  constructor(
    private readonly field: string,
    protected readonly spec: SortSpec,
    protected readonly style: NumberStyle,
  ) {
    const { precision, missing } = style;
    this.favoursLate = spec.descending;
    this.sign = spec.descending ? -1 : 1;
    const [lowest, highest] = precision === 'whole' ? [LONG_MIN, LONG_MAX] : [-Infinity, Infinity];
    this.missing = missing ?? (spec.descending === (spec.missing === '_first') ? highest : lowest);
  }

  forLeaf({ segment }: Leaf): LeafKey<Numeric> {
    const { sign, missing, spec } = this;
    const { precision } = this.style;
    const column = segment.column(this.field);
    const cursor = column?.cursor();
    const missingRank = sign * Number(missing);
    return {
      bestRank(window) {
        if (column === undefined) return missingRank;
        const best = sign > 0 ? column.minIn(window) : -column.maxIn(window);
        return column.hasOneEachIn(window) ? best : Math.min(best, missingRank);
      },
      worstRank(window) {
        if (column === undefined) return missingRank;
        const worst = sign > 0 ? column.maxIn(window) : -column.minIn(window);
        return column.hasOneEachIn(window) ? worst : Math.max(worst, missingRank);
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
    const { precision, show } = this.style;
    if (precision !== 'whole') return { real: precision === 'single' ? shortestFloat(Number(value)) : Number(value) };
    const integer = String(value);
    if (show === undefined) return { integer };
    return { integer, text: value === LONG_MIN || value === LONG_MAX ? integer : show(value) };
  }

  parse(value: JsonScalar | null): Numeric {
    return value === null ? this.missing : this.style.read(value);
  }
}
