// A segment numbers a field's terms in its own way. Global ordinals number the terms of all of a shard's segments, in
// order, so that buckets are counted and ranked without reading a term. Only those that win are ever spelled out.
import { compareBytes } from '../../encoding/byte-reader.js';
import { IntList } from '../../encoding/lists.js';
import type { Leaf } from '../../segment/leaf.js';
import type { FieldTerms } from '../../segment/terms/field-terms.js';
import type { TermCursor } from '../../segment/terms/term-cursor.js';

interface Numbering {
  /** Weak, so that no merged-away segment is kept alive. */
  readonly dictionaries: readonly WeakRef<FieldTerms>[];
  /** For each dictionary: the global ordinal of each of its terms. */
  readonly globals: readonly Int32Array[];
  /** For each global ordinal: a dictionary that has the term, and its ordinal there. */
  readonly homes: Int32Array;
  readonly locals: Int32Array;
}

/** The latest numbering of each field of each shard, kept with the field's oldest dictionary and dropped with it. */
const numberings = new WeakMap<FieldTerms, Numbering>();
const NO_ORDINALS = new Int32Array(0);

export class GlobalOrdinals {
  readonly count: number;
  private readonly byLeaf: readonly (FieldTerms | undefined)[];
  private readonly dictionaries: readonly FieldTerms[];
  private readonly numbering: Numbering;

  constructor(leaves: readonly Leaf[], field: string | undefined) {
    this.byLeaf = leaves.map(({ segment }) => (field === undefined ? undefined : segment.terms(field)));
    this.dictionaries = this.byLeaf.filter((terms) => terms !== undefined);
    this.numbering = numberingOf(this.dictionaries);
    this.count = this.numbering.homes.length;
  }

  /** By the leaf's own ordinals. */
  ofLeaf(leaf: Leaf): Int32Array {
    const terms = this.byLeaf[leaf.ordinal];
    return terms === undefined ? NO_ORDINALS : this.numbering.globals[this.dictionaries.indexOf(terms)];
  }

  termAt(ordinal: number): Buffer {
    const { homes, locals } = this.numbering;
    return this.dictionaries[homes[ordinal]].termAt(locals[ordinal]);
  }

  /** The ordinal of a term. One that the shard lacks gets a rank halfway between its neighbours. */
  rankOf(term: Uint8Array): number {
    let [low, high] = [0, this.count - 1];
    while (low <= high) {
      const middle = (low + high) >>> 1;
      const order = this.termAt(middle).compare(term);
      if (order === 0) return middle;
      if (order < 0) low = middle + 1;
      else high = middle - 1;
    }
    return low - 0.5;
  }
}

function numberingOf(dictionaries: readonly FieldTerms[]): Numbering {
  if (dictionaries.length === 0) return merge(dictionaries);
  const known = numberings.get(dictionaries[0]);
  if (known !== undefined && isOf(known, dictionaries)) return known;
  const numbering = merge(dictionaries);
  numberings.set(dictionaries[0], numbering);
  return numbering;
}

function isOf({ dictionaries: known }: Numbering, dictionaries: readonly FieldTerms[]): boolean {
  return known.length === dictionaries.length && known.every((terms, i) => terms.deref() === dictionaries[i]);
}

interface Head {
  readonly dictionary: number;
  readonly cursor: TermCursor;
}

function merge(dictionaries: readonly FieldTerms[]): Numbering {
  const globals = dictionaries.map(({ info }) => new Int32Array(info.termCount));
  const [homes, locals] = [new IntList(), new IntList()];
  const queue: Head[] = [];
  dictionaries.forEach((terms, dictionary) => advance({ dictionary, cursor: terms.cursor() }, queue));

  let isNew = true;
  for (let head = queue.pop(); head !== undefined; head = queue.pop()) {
    const { dictionary, cursor } = head;
    if (isNew) {
      homes.push(dictionary);
      locals.push(cursor.rank);
    }
    globals[dictionary][cursor.rank] = homes.length - 1;
    isNew = queue.length === 0 || compareHeads(head, queue[queue.length - 1]) !== 0;
    advance(head, queue);
  }
  const weak = dictionaries.map((terms) => new WeakRef(terms));
  return { dictionaries: weak, globals, homes: homes.view().slice(), locals: locals.view().slice() };
}

/** Moves a head to its next term, and puts it in its place in the queue, whose least term is last. */
function advance(head: Head, queue: Head[]): void {
  if (!head.cursor.next()) return;
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareHeads(queue[middle], head) >= 0) low = middle + 1;
    else high = middle;
  }
  for (let i = queue.length; i > low; i--) queue[i] = queue[i - 1];
  queue[low] = head;
}

function compareHeads({ cursor: a }: Head, { cursor: b }: Head): number {
  return compareBytes(a.bytes, 0, a.length, b.bytes, 0, b.length);
}
