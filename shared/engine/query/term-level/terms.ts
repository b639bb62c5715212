import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type JsonScalar } from '#shared/json/json.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { FieldType, NumberCodec, TermCodec } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import { booleanQuery } from '../compound/bool.js';
import type { ValueTest } from '../matchers/column-filter.js';
import { numberFilter, type Span } from '../matchers/number-filter.js';
import { objectQuery, type Scope } from '../parser.js';
import { constantQuery, NOTHING, type Query } from '../query.js';
import { termSetQuery } from './multi-term.js';
import { numberRangeQuery, termRangeQuery } from './range.js';
import { valueQuery } from './term.js';

export const terms = objectQuery((options, scope) => {
  const [name, other] = options.remainingKeys();
  if (name === undefined) throw options.error('query requires a field name, followed by array of terms');
  if (other !== undefined) throw options.error('query does not support multiple fields');
  const values = options.value(name);
  if (!Array.isArray(values) || !values.every(isScalar))
    throw options.error(`[${name}] must be an array of values, or a lookup with [index], [id] and [path]`);
  return valuesQuery(name, values, scope);
});

/** The documents that have any of `values` in a field, all with one score. */
export function valuesQuery(name: string, values: readonly JsonScalar[], scope: Scope): Query {
  const { key } = shardSettings.termsCountMax;
  const countMax = scope.context.shard.settings.get(shardSettings.termsCountMax);
  if (values.length > countMax) {
    const problem = `The number of terms [${values.length}] used in the Terms Query request has exceeded the allowed maximum of [${countMax}]`;
    throw illegalArgument(`${problem}. This maximum can be set by changing the [${key}] index level setting.`);
  }
  if (name === INDEX)
    return values.map((value) => valueQuery(name, value, scope)).find((query) => query !== NOTHING) ?? NOTHING;
  const field = scope.context.preciseField(name);
  const anyOf = (should: Query[]): Query => {
    const any = booleanQuery({ should });
    return constantQuery(
      scope.boost,
      (_, leaf) => any.matcher(leaf),
      () => `${name}:(${values.join(' ')})`,
    );
  };
  if (field?.terms !== undefined) return anyOf(termQueries(field, field.terms, values, scope));
  return field?.numbers === undefined ? NOTHING : anyOf(numberQueries(field, field.numbers, values, scope));
}

/** One query for the values that are terms, and one for each that stands for a range. */
function termQueries(field: FieldType, codec: TermCodec, values: readonly JsonScalar[], scope: Scope): Query[] {
  const exact = values.map((value) => codec.exact(value, scope.context.shard));
  const single = exact.filter((term) => term instanceof Uint8Array);
  const { context, boost } = scope;
  if (context.notes !== undefined) {
    for (const term of single)
      context.notes.push({ kind: 'term', field: field.name, term: codec.display(term), boost });
  }
  const ranges = exact.flatMap((term) => (term instanceof Uint8Array ? [] : [termRangeQuery(field, term, scope)]));
  return [termSetQuery(field.name, single, scope), ...ranges];
}

/** Likewise: a date without its time stands for a range. */
function numberQueries(field: FieldType, codec: NumberCodec, values: readonly JsonScalar[], scope: Scope): Query[] {
  const options = { nowMs: scope.context.shard.nowMs };
  const ranges = values.map((lower) =>
    codec.range({ lower, upper: lower, includeLower: true, includeUpper: true }, options),
  );
  const wanted = new Set(ranges.filter(({ min, max }) => min === max).map(({ min }) => min));
  const spans = Array.from(Float64Array.from(wanted, Number).sort(), (value): Span => [value, value]);
  const test: ValueTest = (cursor, index) =>
    wanted.has(codec.kind === 'real' ? cursor.values[index] : cursor.exact(index));
  const single = constantQuery(1, (segment) => {
    const column = wanted.size === 0 ? undefined : segment.column(field.name);
    return column && numberFilter(column, spans, test);
  });
  return [single, ...ranges.filter(({ min, max }) => min < max).map((range) => numberRangeQuery(field, range, scope))];
}
