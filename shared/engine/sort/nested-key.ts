// Sorts a document by the values of those nested in it.
import { illegalArgument } from '#shared/errors/common.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import type { FieldType } from '../mapping/field-type.js';
import type { Numeric } from '../numeric.js';
import { QueryContext } from '../query/context.js';
import type { Query } from '../query/query.js';
import { parseQuery } from '../query/registry.js';
import { nestedIn, pathFilter, WindowProbe } from '../relations/nested-level.js';
import type { NestedSort, SortSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import { castTo, combineValues } from './computed-key.js';
import type { Precision } from './number-key.js';
import { numberStyle } from './number-style.js';
import type { SortKey } from './sort-key.js';

interface Level {
  readonly path: string;
  readonly filter: Query | undefined;
}

/** `plain` would sort by the field if documents had it themselves. It still compares the values, and shows them. */
export function nestedKey(
  plain: SortKey,
  field: FieldType,
  spec: SortSpec,
  nested: NestedSort,
  context: QueryContext,
): SortKey {
  const levels = readLevels(nested, new QueryContext(context.shard));
  const isCustom = spec.missing !== '_first' && spec.missing !== '_last';
  const missing = plain.parse(isCustom && field.numbers === undefined ? spec.missing : null);
  const precision: Precision = field.numbers
    ? numberStyle(field, field.numbers, spec, context.shard).precision
    : 'whole';
  const sign = spec.descending ? -1 : 1;
  return rankedBy(plain, (leaf, scores) => {
    const own = plain.forLeaf(leaf, scores);
    const valuesOf = valueGatherer(leaf, field, spec, levels, childrenMaxOf(nested));
    const missingRank = own.rankOf(missing);
    let first = 0;
    // A number, or the ordinal of a term.
    const pick = (doc: number): Numeric | undefined => {
      const values = valuesOf(first + doc);
      return values.length === 0 ? undefined : combineValues(values, spec.mode, precision);
    };
    return {
      bestRank: () => -Infinity,
      load: (window) => void (first = window * WINDOW_DOCS),
      rank(doc) {
        const picked = pick(doc);
        return picked === undefined ? missingRank : sign * Number(picked);
      },
      value(doc) {
        const picked = pick(doc);
        if (picked === undefined) return missing;
        return field.numbers ? picked : leaf.segment.terms(field.name)?.termAt(Number(picked));
      },
      rankOf: (value) => own.rankOf(value),
    };
  });
}

/** For distances and scripts, which `plain` works out for each nested document. */
export function nestedComputedKey(plain: SortKey, spec: SortSpec, nested: NestedSort, context: QueryContext): SortKey {
  if (plain.needsScores) throw illegalArgument('a [nested] sort cannot use [_score]');
  const levels = readLevels(nested, new QueryContext(context.shard));
  const isText = spec.script?.type === 'string';
  const missing = spec.geo ? Infinity : plain.parse(isText ? null : Number.MAX_VALUE);
  const combine = (values: unknown[]): unknown => {
    values.sort((a, b) => (spec.descending ? plain.compare(b, a) : plain.compare(a, b)));
    if (isText) return values.at(spec.mode === 'min' ? 0 : -1);
    return combineValues(values as number[], spec.mode, 'double');
  };
  return rankedBy(plain, (leaf, scores) => {
    const own = plain.forLeaf(leaf, scores);
    const childrenOf = descentThrough(leaf, levels);
    const valueOf = (child: number): unknown => {
      own.load(child >>> WINDOW_SHIFT);
      return own.value(child % WINDOW_DOCS);
    };
    let first = 0;
    const value = (doc: number): unknown => {
      const values = childrenOf(first + doc)
        .map(valueOf)
        .filter((each) => each !== Infinity);
      return values.length === 0 ? missing : combine(values.slice(0, childrenMaxOf(nested)));
    };
    return {
      bestRank: () => -Infinity,
      load: (window) => void (first = window * WINDOW_DOCS),
      rank: (doc) => own.rankOf(value(doc)),
      value,
      rankOf: (of) => own.rankOf(of),
    };
  });
}

function rankedBy(plain: SortKey, forLeaf: SortKey['forLeaf']): SortKey {
  return {
    needsScores: false,
    favoursLate: false,
    forLeaf,
    compare: (a, b) => plain.compare(a, b),
    toWire: (value) => plain.toWire(value),
    parse: (value) => plain.parse(value),
  };
}

function childrenMaxOf({ childrenMax, nested }: NestedSort): number {
  return Math.min(childrenMax, nested === undefined ? Infinity : childrenMaxOf(nested));
}

function readLevels({ path, filter, nested }: NestedSort, context: QueryContext): Level[] {
  const { relations } = context.shard.mapping;
  if (!relations.isObject(path)) throw context.error(`[nested] failed to find nested object under path [${path}]`);
  if (!relations.isNested(path))
    throw context.error(`[nested] nested object under path [${path}] is not of nested type`);
  const level = { path, filter: filter === undefined ? undefined : parseQuery(filter, context) };
  return nested === undefined ? [level] : [level, ...readLevels(nested, context)];
}

/** What it returns gives the values below a document, ascending. */
function valueGatherer(
  leaf: Leaf,
  field: FieldType,
  spec: SortSpec,
  levels: readonly Level[],
  childrenMax: number,
): (doc: number) => Numeric[] {
  const cursor = leaf.segment.column(field.name)?.cursor();
  if (cursor === undefined) return () => [];
  const cast = castTo(spec.numericType, field);
  const isReal = field.numbers?.kind === 'real';
  const childrenOf = descentThrough(leaf, levels);
  return (doc) => {
    const values: Numeric[] = [];
    let counted = 0;
    for (const child of childrenOf(doc)) {
      cursor.load(child >>> WINDOW_SHIFT);
      const own = child % WINDOW_DOCS;
      const [start, end] = cursor.starts ? [cursor.starts[own], cursor.starts[own + 1]] : [own, own + 1];
      if (start < end && ++counted > childrenMax) break;
      for (let i = start; i < end; i++) values.push(cast(isReal ? cursor.values[i] : cursor.exact(i)));
    }
    return values.sort((a, b) => Number(a > b) - Number(a < b));
  };
}

function descentThrough(leaf: Leaf, levels: readonly Level[]): (doc: number) => number[] {
  const descents = levels.map((level) => descent(leaf, level));
  return (doc) => descents.reduce((docs, descend) => docs.flatMap(descend), [doc]);
}

/** What it returns gives the documents of a level that are nested in one, and pass its filter. */
function descent(leaf: Leaf, { path, filter }: Level): (doc: number) => number[] {
  if (filter === undefined) return (doc) => nestedIn(leaf, doc, path);
  const ofPath = pathFilter(leaf.segment, path);
  const probe = new WindowProbe(leaf.segment, filter.matcher(leaf), (matcher, window, hits) => {
    return ofPath !== undefined && ofPath.narrow(window, hits) && matcher.narrow(window, hits);
  });
  return (doc) => nestedIn(leaf, doc, path).filter((child) => probe.matches(child));
}
