import type { SortValue } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { asBuffer } from '../encoding/byte-reader.js';
import type { TermCodec } from '../mapping/field-type.js';
import type { SortSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import type { LeafKey, SortKey } from './sort-key.js';
import { indexToSortBy } from './value-index.js';

/** Undefined where a document has no term. */
type Term = Uint8Array | undefined;

/** Sorts by a field's terms. Within a segment their ordinals do for them. */
export class TermKey implements SortKey<Term> {
  readonly needsScores = false;
  readonly favoursLate: boolean;
  private readonly sign: number;
  private readonly missing: Term;

  constructor(
    private readonly field: string,
    private readonly spec: SortSpec,
    private readonly codec: TermCodec,
  ) {
    this.missing = spec.missing === '_first' || spec.missing === '_last' ? undefined : this.parse(spec.missing);
    this.favoursLate = spec.descending;
    this.sign = spec.descending ? -1 : 1;
  }

  forLeaf({ segment }: Leaf): LeafKey<Term> {
    const { sign, missing, spec } = this;
    const terms = segment.terms(this.field);
    const column = segment.column(this.field);
    const cursor = column?.cursor();
    const finder = terms?.cursor();
    const rankOf = (term: Term): number => {
      if (term === undefined) return spec.missing === '_first' ? Number.MIN_SAFE_INTEGER : Number.MAX_SAFE_INTEGER;
      if (finder === undefined) return 0.5;
      // A term that the segment lacks falls between two ordinals.
      return sign * (finder.seek(term) ? finder.rank : finder.rank - 0.5);
    };
    const missingRank = rankOf(missing);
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
        return cursor === undefined || index < 0 ? missing : terms?.termAt(cursor.values[index]);
      },
      rankOf,
    };
  }

  compare(a: Term, b: Term): number {
    if (a !== undefined && b !== undefined) return this.sign * Buffer.compare(a, b);
    const missingLast = Number(a === undefined) - Number(b === undefined);
    return this.spec.missing === '_first' ? -missingLast : missingLast;
  }

  toWire(term: Term): SortValue {
    return term === undefined ? {} : { term: asBuffer(term), text: this.codec.display(term) };
  }

  parse(value: JsonScalar | null): Term {
    const term = value === null ? undefined : this.codec.exact(value);
    if (term === undefined || term instanceof Uint8Array) return term;
    throw illegalArgument(`a sort takes one value, not the range [${value}]`);
  }
}
