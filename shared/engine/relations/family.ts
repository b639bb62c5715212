// A parent and its children may lie in any segments of a shard. What they share is the global ordinal of their key.
import { once } from '#shared/runtime/once.js';
import { GlobalOrdinals } from '../aggregation/keys/global-ordinals.js';
import type { Bits } from '../kernels/kernels.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import type { Family, JoinField } from '../mapping/types/join.js';
import type { SearchableShard } from '../query/context.js';
import { DocSet, TermFilter } from '../query/matchers/filters.js';
import type { Filter } from '../query/matchers/matcher.js';
import { fillLive, type Leaf } from '../segment/leaf.js';

/** The keys of one leaf. It lives in the workspace, so only as long as its scope. */
export interface LeafKeys {
  load(window: number): void;
  /** Of a document in that window. -1 if it is not of the family. */
  ordinalOf(doc: number): number;
}

/** One family's documents on a shard. */
export class FamilyIndex {
  private readonly ordinals: () => GlobalOrdinals;

  constructor(
    private readonly shard: SearchableShard,
    private readonly join: JoinField,
    readonly family: Family,
  ) {
    this.ordinals = once(() => new GlobalOrdinals(shard.leaves, family.key.name));
  }

  get keyCount(): number {
    return this.ordinals().count;
  }

  keysIn(leaf: Leaf): LeafKeys {
    const globals = this.ordinals().ofLeaf(leaf);
    const cursor = leaf.segment.column(this.family.key.name)?.cursor();
    return {
      load: (window) => cursor?.load(window),
      ordinalOf(doc) {
        if (cursor === undefined) return -1;
        const { starts, values } = cursor;
        if (starts === undefined) return globals[values[doc]];
        return starts[doc] === starts[doc + 1] ? -1 : globals[values[starts[doc]]];
      },
    };
  }

  /** The documents of one relation. Undefined if the leaf has none. */
  named(leaf: Leaf, name: string): Filter | undefined {
    return termFilter(leaf, this.join.name, Buffer.from(name));
  }

  /** The documents of all the family's child relations. */
  children({ segment }: Leaf): Filter | undefined {
    const terms = segment.terms(this.join.name);
    if (terms === undefined) return undefined;
    const docs = new DocSet(segment);
    for (const child of this.family.children) {
      const entry = terms.find(Buffer.from(child));
      if (entry !== undefined) docs.addTerm(terms, entry);
    }
    return docs.finish();
  }

  /** Calls `visit` with the live documents of each window that pass all the filters. */
  scan(leaf: Leaf, filters: readonly (Filter | undefined)[], visit: (window: number, hits: Bits) => void): void {
    if (!filters.every((filter) => filter !== undefined)) return;
    const hits = this.shard.workspace.allocateBits();
    const [first] = filters;
    for (let window = first.nextWindow(0); window < leaf.segment.windowCount; window = first.nextWindow(window + 1)) {
      this.shard.checkpoint();
      if (fillLive(leaf, window, hits) && filters.every((filter) => filter.narrow(window, hits))) visit(window, hits);
    }
  }

  /** The documents of the relation `to` that share the key of `doc`, which must be of one of the relations `from`. */
  relativesOf(leaf: Leaf, doc: number, from: readonly string[], to: string): [Leaf, number[]][] {
    const key = from.includes(String(termOf(leaf, this.join.name, doc))) && termOf(leaf, this.family.key.name, doc);
    if (!key) return [];
    const { workspace, leaves } = this.shard;
    return leaves.map((other) => {
      const docs: number[] = [];
      workspace.scoped(() =>
        this.scan(other, [termFilter(other, this.family.key.name, key), this.named(other, to)], (window, hits) => {
          const count = workspace.kernels.listBits(hits, workspace.selection);
          for (let i = 0; i < count; i++)
            docs.push(window * WINDOW_DOCS + workspace.u16[(workspace.selection >>> 1) + i]);
        }),
      );
      return [other, docs];
    });
  }
}

function termFilter({ segment }: Leaf, field: string, term: Uint8Array): Filter | undefined {
  const terms = segment.terms(field);
  const entry = terms?.find(term);
  return terms && entry && new TermFilter(terms, entry);
}

function termOf({ segment }: Leaf, field: string, doc: number): Buffer | undefined {
  const cursor = segment.column(field)?.cursor(segment.workspace.values);
  if (cursor === undefined) return undefined;
  cursor.load(doc >>> WINDOW_SHIFT);
  const own = doc % WINDOW_DOCS;
  const { starts, values } = cursor;
  if (starts !== undefined && starts[own] === starts[own + 1]) return undefined;
  return segment.terms(field)?.termAt(values[starts?.[own] ?? own]);
}
