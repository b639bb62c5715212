import { FIELD_NAMES } from '../../indexing/document-sink.js';
import type { FieldType } from '../../mapping/field-type.js';
import { keyedRange } from '../../mapping/types/keyed-terms.js';
import type { Leaf } from '../../segment/leaf.js';
import { ID, INDEX, ROUTING, SEQ_NO, VERSION } from '../../segment/metadata-fields.js';
import { someMatchers } from '../compound/bool.js';
import { ColumnFilter } from '../matchers/column-filter.js';
import { Disjunction } from '../matchers/disjunction.js';
import type { Filter } from '../matchers/matcher.js';
import { objectQuery, type Scope } from '../parser.js';
import { constantQuery, everything, type Query } from '../query.js';
import { multiTermQuery } from './multi-term.js';
import { prefixWalk } from './prefix.js';
import { termRangeQuery } from './range.js';
import { constantTermQuery } from './term.js';

const IN_EVERY_DOCUMENT = [ID, INDEX, SEQ_NO, VERSION];

export const exists = objectQuery((options, scope) =>
  existsQuery(options.string('field') ?? options.missing('field'), scope),
);

/** `pattern` may have wildcards, or name an object, which exists if any field in it does. */
export function existsQuery(pattern: string, scope: Scope): Query {
  const { context, boost } = scope;
  if (IN_EVERY_DOCUMENT.includes(pattern)) return everything(boost);
  if (pattern === ROUTING) return multiTermQuery(ROUTING, prefixWalk(new Uint8Array(0)), scope);
  if (pattern === '_source') throw context.error('The _source field is not searchable');
  const { mapping } = context.shard;
  const named = mapping.fieldsMatching(pattern);
  const queries = (named.length > 0 ? named : mapping.fieldsMatching(`${pattern}.*`)).map((field) =>
    hasValue(field, scope),
  );
  return constantQuery(
    boost,
    (_, leaf) => anyOf(queries, leaf),
    () => `ConstantScore(FieldExistsQuery [field=${pattern}])`,
  );
}

function hasValue(field: FieldType, scope: Scope): Query {
  const { name, type, hasColumn, key } = field;
  const { context } = scope;
  if (key !== undefined) return termRangeQuery(field, keyedRange(key), scope);
  // The column of a text field is fielddata, which is not worth loading for this.
  if (!hasColumn || type === 'text')
    return constantTermQuery(FIELD_NAMES, context.find(FIELD_NAMES, Buffer.from(name)), 1);
  return constantQuery(1, (segment) => {
    const column = segment.column(name);
    return column && new ColumnFilter(column, -Infinity, Infinity);
  });
}

function anyOf(queries: readonly Query[], leaf: Leaf): Filter | undefined {
  const matchers = someMatchers(queries, leaf);
  return matchers.length > 1 ? new Disjunction(leaf.segment.workspace, matchers) : matchers[0];
}
