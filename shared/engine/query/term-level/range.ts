import type { JsonScalar } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Bounds, FieldType, TermRange, ValueOptions } from '../../mapping/field-type.js';
import type { NumericRange } from '../../numeric.js';
import type { Leaf } from '../../segment/leaf.js';
import type { Segment } from '../../segment/segment.js';
import type { TermCursor } from '../../segment/terms/term-cursor.js';
import { cached } from '../filter-cache.js';
import { ColumnFilter, type ValueTest } from '../matchers/column-filter.js';
import type { Filter } from '../matchers/matcher.js';
import { numberFilter } from '../matchers/number-filter.js';
import { fieldQuery, type Scope } from '../parser.js';
import { constantQuery, NOTHING, type Query } from '../query.js';
import { multiTermQuery, type TermWalk } from './multi-term.js';

/** With more terms than this in a range, it is faster to read the column of ordinals than their postings. */
const WALKED_TERMS_MAX = 64;

export const range = fieldQuery(undefined, (name, options, scope) => {
  const bounds = readBounds(options);
  const values = {
    nowMs: scope.context.shard.nowMs,
    format: options.string('format'),
    timeZone: options.string('time_zone'),
  };
  const relation = options.choice('relation', ['intersects', 'contains', 'within']);
  return rangeQuery(name, { relation, ...bounds }, values, scope);
});

function readBounds(options: ObjectReader): Bounds {
  const end = (strict: string, loose: string, plain: string, flag: string): [JsonScalar | undefined, boolean] => {
    const [excluded, included, either] = [strict, loose, plain].map((key) => options.scalar(key));
    const isIncluded = options.boolean(flag) ?? true;
    if (excluded !== undefined) return [excluded, false];
    return included === undefined ? [either, isIncluded] : [included, true];
  };
  const [lower, includeLower] = end('gt', 'gte', 'from', 'include_lower');
  const [upper, includeUpper] = end('lt', 'lte', 'to', 'include_upper');
  return { lower, upper, includeLower, includeUpper };
}

export function rangeQuery(name: string, bounds: Bounds, values: ValueOptions, scope: Scope): Query {
  const field = scope.context.preciseField(name);
  if (field?.numbers !== undefined) return numberRangeQuery(field, field.numbers.range(bounds, values), scope);
  if (field?.terms?.textual) scope.context.checkExpensive('[range] queries on [text] or [keyword] fields');
  return field?.terms === undefined ? NOTHING : termRangeQuery(field, field.terms.range(bounds, values), scope);
}

export function numberRangeQuery(field: FieldType, { min, max }: NumericRange, { context, boost }: Scope): Query {
  if (min > max) return NOTHING;
  const needsExactValues = typeof min === 'bigint' || typeof max === 'bigint';
  const test: ValueTest = (cursor, index) => cursor.exact(index) >= min && cursor.exact(index) <= max;
  const describe = (): string => `${field.name}:[${min} TO ${max}]`;
  const filterOf = (segment: Segment): Filter | undefined => {
    const column = segment.column(field.name);
    return column && numberFilter(column, [[Number(min), Number(max)]], needsExactValues ? test : undefined);
  };
  return constantQuery(
    boost,
    cached(() => `range ${describe()}`, filterOf, context.shard),
    describe,
  );
}

export function termRangeQuery(field: FieldType, bounds: TermRange, scope: Scope): Query {
  const walk: TermWalk = (cursor, take) => {
    const { first, end } = ranksOf(cursor, bounds);
    for (let rank = first; rank < end; rank++) {
      cursor.seekRank(rank);
      if (bounds.accepts?.(cursor.bytes) ?? true) take();
      else scope.context.shard.checkpoint();
    }
  };
  const matches = (term: string): boolean => isWithin(Buffer.from(term), bounds);
  scope.context.notes?.push({ kind: 'pattern', field: field.name, matches, boost: scope.boost });
  const byPostings = multiTermQuery(field.name, walk, scope);
  const filterOf = (segment: Segment, leaf: Leaf): Filter | undefined => {
    const terms = segment.terms(field.name);
    const column = terms?.info.shape.ordinals ? segment.column(field.name) : undefined;
    if (terms === undefined || column === undefined) return byPostings.matcher(leaf);
    const { first, end } = ranksOf(terms.cursor(), bounds);
    return end - first > WALKED_TERMS_MAX ? new ColumnFilter(column, first, end - 1) : byPostings.matcher(leaf);
  };
  return constantQuery(scope.boost, filterOf, () => describeTermRange(field, bounds));
}

function isWithin(term: Buffer, { lower, upper, includeLower, includeUpper }: TermRange): boolean {
  const isAbove = lower === undefined || term.compare(lower) + Number(includeLower) > 0;
  return isAbove && (upper === undefined || term.compare(upper) - Number(includeUpper) < 0);
}

function describeTermRange(
  { name, terms }: FieldType,
  { lower, upper, includeLower, includeUpper }: TermRange,
): string {
  const [from, to] = [lower, upper].map((term) => (term === undefined ? '*' : terms?.display(term)));
  return `${name}:${includeLower ? '[' : '{'}${from} TO ${to}${includeUpper ? ']' : '}'}`;
}

/** The terms within the bounds have the ranks `[first, end)`. */
function ranksOf(
  cursor: TermCursor,
  { lower, upper, includeLower, includeUpper }: TermRange,
): { first: number; end: number } {
  const rankOf = (term: Uint8Array, isAfter: boolean): number => Number(cursor.seek(term) && isAfter) + cursor.rank;
  return {
    first: lower === undefined ? 0 : rankOf(lower, !includeLower),
    end: upper === undefined ? cursor.termCount : rankOf(upper, includeUpper),
  };
}
