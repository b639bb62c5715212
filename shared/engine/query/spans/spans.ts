// The span queries. Each builds its rule from those of the span queries within it.
import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { FieldType } from '../../mapping/field-type.js';
import { booleanQuery, CLAUSES_MAX } from '../compound/bool.js';
import { checkPositions } from '../full-text/phrases.js';
import { readCount } from '../full-text/text-options.js';
import { fieldQuery, objectQuery, type QueryParser, type Scope } from '../parser.js';
import { NOTHING } from '../query.js';
import { expand, type PatternQuery } from '../term-level/rewrite.js';
import { constantTermQuery } from '../term-level/term.js';
import { apartFrom, containing, merged, nearInAnyOrder, nearInOrder, type Spans, within } from './algebra.js';
import { ruleOf, SpanQuery, spanQuery, type SpanRule } from './span-query.js';

export const spanTerm = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.string('term') ?? options.missing('value');
  const field = scope.context.field(name);
  return field === undefined ? NOTHING : spanQuery(termRule(field, text, scope), scope);
});

export const spanMulti = objectQuery((options, scope) => {
  const inner: PatternQuery = scope.parse(options.object('match') ?? options.missing('match'));
  if (inner === NOTHING) return NOTHING;
  if (inner.source === undefined) throw options.error('[match] must be a prefix, wildcard, regexp or fuzzy query');
  const { field, pattern, size = CLAUSES_MAX + 1 } = inner.source;
  const rules = expand(field.name, pattern, size, scope.context).map(({ term }) =>
    termRule(field, term.toString(), scope),
  );
  return spanQuery({ ...combined('spanOr', rules, 'should', merged), field: field.name }, scope);
});

export const spanOr = objectQuery((options, scope) =>
  spanQuery(combined('spanOr', clauses(options, scope), 'should', merged), scope),
);

export const spanNear = objectQuery((options, scope) => {
  const slop = options.integer('slop') ?? 0;
  const near = (options.boolean('in_order') ?? true) ? nearInOrder : nearInAnyOrder;
  const rules = clauses(options, scope);
  return spanQuery(
    rules.length === 1 ? rules[0] : combined('spanNear', rules, 'filter', (lists) => near(lists, slop)),
    scope,
  );
});

export const spanFirst = objectQuery((options, scope) => {
  const limit = readCount(options, 'end') ?? options.missing('end');
  const rule = combined('spanFirst', [clause(options, 'match', scope)], 'filter', ([spans]) =>
    spans.filter(({ end }) => end <= limit),
  );
  return spanQuery(rule, scope);
});

export const spanNot = objectQuery((options, scope) => {
  const distance = readCount(options, 'dist');
  const [before, after] = ['pre', 'post'].map((key) => readCount(options, key));
  if (distance !== undefined && (before ?? after) !== undefined)
    throw options.error('can either use [dist] or [pre] & [post]');
  const wanted = clause(options, 'include', scope);
  const excluded = scope.context.unnoted(() => clause(options, 'exclude', scope));
  const unwanted = { ...excluded, terms: excluded.terms.map((term) => ({ ...term, isUnwanted: true })) };
  const rule = combined('spanNot', [wanted, unwanted], 'filter', ([spans, others]) =>
    apartFrom(spans, others, distance ?? before ?? 0, distance ?? after ?? 0),
  );
  return spanQuery({ ...rule, candidates: wanted.candidates }, scope);
});

export const spanContaining = containment('SpanContaining', containing);

export const spanWithin = containment('SpanWithin', within);

export const fieldMaskingSpan = objectQuery((options, scope) => {
  const name = options.string('field') ?? options.missing('field');
  const masked = clause(options, 'query', scope);
  // The mask is for the span queries around it. On its own it scores as what it masks.
  return spanQuery({ ...masked, field: scope.context.field(name)?.name }, scope, masked.field);
});

function containment(name: string, keep: (big: Spans, little: Spans) => Spans): QueryParser {
  return objectQuery((options, scope) => {
    const rules = ['big', 'little'].map((key) => clause(options, key, scope));
    return spanQuery(
      combined(name, rules, 'filter', ([big, little]) => keep(big, little)),
      scope,
    );
  });
}

function termRule(type: FieldType, text: string, scope: Scope): SpanRule {
  const { context, boost } = scope;
  const field = type.name;
  checkPositions(type, scope);
  context.notes?.push({ kind: 'term', field, term: text, boost });
  const found = context.find(field, Buffer.from(text));
  return {
    field,
    notation: `${field}:${text}`,
    terms: [{ field, text, found }],
    candidates: constantTermQuery(field, found, 1),
    find: (positionsOf) => Array.from(positionsOf(found).view(), (start) => ({ start, end: start + 1, looseness: 0 })),
  };
}

function combined(
  name: string,
  rules: readonly SpanRule[],
  occur: 'should' | 'filter',
  combine: (lists: Spans[]) => Spans,
): SpanRule {
  const [field, other] = new Set(rules.flatMap((rule) => rule.field ?? []));
  if (other !== undefined) throw illegalArgument('Clauses must have same field.');
  return {
    field,
    notation: `${name}([${rules.map(({ notation }) => notation).join(', ')}])`,
    terms: rules.flatMap(({ terms }) => terms),
    candidates: booleanQuery({ [occur]: rules.map(({ candidates }) => candidates) }),
    find: (positionsOf) => combine(rules.map((rule) => rule.find(positionsOf))),
  };
}

function clauses(options: ObjectReader, scope: Scope): SpanRule[] {
  const list = options.list('clauses');
  return list.length === 0
    ? options.missing('clauses')
    : list.map((json) => parseRule(json, options, 'clauses', scope));
}

function clause(options: ObjectReader, key: string, scope: Scope): SpanRule {
  return parseRule(options.object(key) ?? options.missing(key), options, key, scope);
}

function parseRule(json: Json, options: ObjectReader, key: string, scope: Scope): SpanRule {
  const query = scope.parse(json);
  const rule = ruleOf(query);
  if (rule === undefined) throw options.error(`[${key}] must be of type span query`);
  if (query instanceof SpanQuery && query.boost !== scope.boost)
    throw options.error(`[${key}] as a nested span clause can't have non-default boost value`);
  return rule;
}
