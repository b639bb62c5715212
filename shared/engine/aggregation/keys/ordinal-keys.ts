import type { Leaf } from '../../segment/leaf.js';
import { NONE } from '../aggregation.js';
import { MISSING_ORDINAL, type TermSource } from '../values/value-source.js';
import { GlobalOrdinals } from './global-ordinals.js';
import type { Identify, TermKeys } from './keys.js';

/** A key for each term of a field. Its id is its global ordinal; a `missing` term that no document has comes last. */
export class OrdinalKeys implements TermKeys {
  readonly limit: number;
  private readonly ordinals: GlobalOrdinals;
  private readonly missing: Buffer;
  private readonly missingRank: number;
  private readonly missingId: number;

  constructor({ column, missing }: TermSource, leaves: readonly Leaf[]) {
    this.ordinals = new GlobalOrdinals(leaves, column);
    this.limit = this.ordinals.count + 1;
    this.missing = Buffer.from(missing ?? []);
    this.missingRank = missing === undefined ? NONE : this.ordinals.rankOf(missing);
    this.missingId = Number.isInteger(this.missingRank) ? this.missingRank : this.ordinals.count;
  }

  forLeaf(leaf: Leaf): Identify {
    const globals = this.ordinals.ofLeaf(leaf);
    return (rows, ids) => translate(rows.count, rows.values, rows.at, globals, this.missingId, ids);
  }

  termOf(id: number): Buffer {
    return id === this.missingId ? this.missing : this.ordinals.termAt(id);
  }

  compare(id: number, otherId: number): number {
    return this.rankOf(id) - this.rankOf(otherId);
  }

  private rankOf(id: number): number {
    return id === this.missingId ? this.missingRank : id;
  }
}

function translate(
  count: number,
  values: Float64Array,
  at: Uint16Array,
  globals: Int32Array,
  missingId: number,
  ids: Int32Array,
): void {
  for (let i = 0; i < count; i++) {
    const ordinal = values[at[i]] | 0;
    ids[i] = ordinal === MISSING_ORDINAL ? missingId : globals[ordinal];
  }
}
