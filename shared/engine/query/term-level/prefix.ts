import { escapeWildcards } from '../../automaton/wildcard.js';
import { compareBytes } from '../../encoding/byte-reader.js';
import type { FieldType } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import { fieldQuery, type Scope } from '../parser.js';
import { NOTHING, type Query, withBoost } from '../query.js';
import type { TermWalk } from './multi-term.js';
import { indexNameQuery, normalize, textualField, wildcardPattern } from './patterns.js';
import { termRangeQuery } from './range.js';
import { parseRewrite, type PatternQuery, patternQuery, type Rewrite, type TermPattern } from './rewrite.js';
import { constantTermQuery } from './term.js';

const ADVICE = ' For optimised prefix queries on text fields please enable [index_prefixes].';

export const prefix = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.missing('value');
  const ignoresCase = options.boolean('case_insensitive') ?? false;
  const rewrite = parseRewrite(options.string('rewrite'));
  const patternOf = (start: string): TermPattern =>
    ignoresCase ? wildcardPattern(`${escapeWildcards(start)}*`, true, scope) : prefixPattern(start);
  if (name === INDEX) return indexNameQuery(patternOf(text), scope);
  const shortcut = indexedPrefixQuery(scope.context.field(name), ignoresCase || rewrite ? undefined : text, scope);
  if (shortcut !== undefined) return shortcut;
  const field = textualField(name, 'prefix', scope);
  if (field === undefined) return NOTHING;
  return prefixQuery(field, patternOf(field.analyzer === undefined ? normalize(field, text) : text), scope, rewrite);
});

export function prefixQuery(field: FieldType, pattern: TermPattern, scope: Scope, rewrite?: Rewrite): Query {
  const shortcut = rewrite === undefined ? indexedPrefixQuery(field, pattern.start, scope) : undefined;
  if (shortcut !== undefined) return shortcut;
  scope.context.checkExpensive('[prefix] queries', ADVICE);
  return patternQuery(field, pattern, scope, rewrite);
}

/** Undefined unless the field has its own way to the terms that begin with `start`. */
function indexedPrefixQuery(
  field: FieldType | undefined,
  start: string | undefined,
  scope: Scope,
): PatternQuery | undefined {
  const indexed = start === undefined ? undefined : field?.terms?.prefix?.(start);
  if (field === undefined || start === undefined || indexed === undefined) return undefined;
  const source = { field, pattern: prefixPattern(start), size: undefined };
  if (!(indexed.terms instanceof Uint8Array)) return { ...termRangeQuery(indexed.field, indexed.terms, scope), source };
  const { context, boost } = scope;
  const { name } = indexed.field;
  context.notes?.push({ kind: 'term', field: name, term: start, boost });
  const describe = (): string => withBoost(`ConstantScore(${name}:${start})`, boost);
  return { ...constantTermQuery(name, context.find(name, indexed.terms), boost), describe, source };
}

export function prefixPattern(start: string): TermPattern {
  return {
    start,
    walk: prefixWalk(Buffer.from(start)),
    notation: `${start}*`,
    key: `prefix ${start}`,
    matches: (term) => term.startsWith(start),
  };
}

export function prefixWalk(start: Uint8Array): TermWalk {
  return (cursor, take) => {
    cursor.seek(start);
    for (; !cursor.isDone; cursor.next()) {
      if (compareBytes(cursor.bytes, 0, Math.min(cursor.length, start.length), start, 0, start.length) !== 0) return;
      if (take() === false) return;
    }
  };
}
