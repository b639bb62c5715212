// The sort keys that need no column.
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { Leaf } from '../segment/leaf.js';
import type { SortKey } from './sort-key.js';

/** Reads a number of `search_after`. Hits show an infinite one as a string. */
export function readReal(value: JsonScalar | null): number {
  const number = String(value).trim() === '' ? NaN : Number(String(value));
  if (Number.isNaN(number)) throw illegalArgument(`[${value}] is not a number`);
  return number;
}

export function scoreKey(descending: boolean): SortKey<number> {
  const sign = descending ? -1 : 1;
  return {
    needsScores: true,
    favoursLate: false,
    forLeaf({ segment: { workspace } }, scores) {
      const value = (doc: number): number => Math.fround(workspace.f64[(scores >>> 3) + doc]);
      return {
        bestRank: () => -Infinity,
        load() {},
        rank: (doc) => sign * value(doc),
        value,
        rankOf: (score) => sign * score,
      };
    },
    compare: (a, b) => sign * (a - b),
    toWire: (real) => ({ real }),
    parse: (value) => Math.fround(readReal(value)),
  };
}

/** Documents are numbered from `origin`. */
export function docKey(descending: boolean, origin = 0): SortKey<number> {
  const sign = descending ? -1 : 1;
  return {
    needsScores: false,
    favoursLate: descending,
    forLeaf(leaf) {
      const base = origin + leaf.base;
      let first = base;
      return {
        bestRank: (window) => sign * (base + (descending ? window + 1 : window) * WINDOW_DOCS),
        worstRank: (window) => sign * (base + (descending ? window : window + 1) * WINDOW_DOCS),
        load: (window) => void (first = base + window * WINDOW_DOCS),
        rank: (doc) => sign * (first + doc),
        value: (doc) => first + doc,
        rankOf: (doc) => sign * doc,
      };
    },
    compare: (a, b) => sign * (a - b),
    toWire: (doc) => ({ integer: String(doc) }),
    parse: readReal,
  };
}

/** For text that has to be worked out for every match, such as its id. */
export function textKey(descending: boolean, textOf: (leaf: Leaf, doc: number) => string): SortKey<Buffer> {
  const UNRANKED = 0.5;
  return {
    needsScores: false,
    favoursLate: descending,
    forLeaf(leaf) {
      let first = 0;
      return {
        bestRank: () => UNRANKED,
        load: (window) => void (first = window * WINDOW_DOCS),
        rank: () => UNRANKED,
        value: (doc) => Buffer.from(textOf(leaf, first + doc)),
        rankOf: () => UNRANKED,
      };
    },
    compare: (a, b) => (descending ? b.compare(a) : a.compare(b)),
    toWire: (term) => ({ term, text: term.toString() }),
    parse: (value) => Buffer.from(String(value ?? '')),
  };
}
