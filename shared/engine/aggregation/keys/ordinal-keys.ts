import type { Leaf } from '../../segment/leaf.js';
import { NONE } from '../aggregation.js';
import { workspaceArray } from '../memory.js';
import type { ValueRows } from '../values/value-reader.js';
import { MISSING_ORDINAL, type TermSource } from '../values/value-source.js';
import { GlobalOrdinals } from './global-ordinals.js';
import type { Identify, TermKeys } from './keys.js';

/** The global ordinals of a larger dictionary are not worth copying to where the kernels reach them. */
const COPIED_TERMS_MAX = 1 << 16;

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
    const { workspace } = leaf.segment;
    const { kernels } = workspace;
    const ownOrdinals: Identify = ({ count, values, at }, ids) =>
      kernels.idsByDistance(values.byteOffset, at.byteOffset, count, 0, ids.byteOffset);
    if (this.originIn(leaf) === 0 && this.missingRank === NONE) return ownOrdinals;
    if (globals.length > COPIED_TERMS_MAX) return (rows, ids) => translate(rows, globals, this.missingId, ids);
    // `MISSING_ORDINAL` finds its id just before the others.
    const copy = workspaceArray(workspace, Int32Array, 1 + globals.length);
    copy[0] = this.missingId;
    copy.set(globals, 1);
    return (rows, ids) => {
      ownOrdinals(rows, ids);
      kernels.translateIds(ids.byteOffset, rows.count, copy.byteOffset + copy.BYTES_PER_ELEMENT);
    };
  }

  /** A leaf that has all of the shard's terms numbers them as the shard does. */
  originIn(leaf: Leaf): number | undefined {
    return this.ordinals.ofLeaf(leaf).length === this.ordinals.count ? 0 : undefined;
  }

  termOf(id: number): Buffer {
    return id === this.missingId ? this.missing : this.ordinals.termAt(id);
  }

  compare(id: number, otherId: number): number {
    return this.rankOf(id) - this.rankOf(otherId);
  }

  /** Comparable with `rankOf`, whether the shard has the term or not. */
  rankOfTerm(term: Uint8Array): number {
    const rank = this.ordinals.rankOf(term);
    // Where neither is in the dictionary, the term and `missing` may lie between the same neighbours.
    return rank === this.missingRank ? rank + Buffer.compare(term, this.missing) / 4 : rank;
  }

  /** The rank of what the field's reader gives in a leaf. */
  ranksIn(leaf: Leaf): (ordinal: number) => number {
    const globals = this.ordinals.ofLeaf(leaf);
    return (ordinal) => (ordinal === MISSING_ORDINAL ? this.missingRank : globals[ordinal]);
  }

  rankOf(id: number): number {
    return id === this.missingId ? this.missingRank : id;
  }
}

function translate({ count, values, at }: ValueRows, globals: Int32Array, missingId: number, ids: Int32Array): void {
  for (let i = 0; i < count; i++) {
    const ordinal = values[at[i]] | 0;
    ids[i] = ordinal === MISSING_ORDINAL ? missingId : globals[ordinal];
  }
}
