import { escapeWildcards } from '../../automaton/wildcard.js';
import { compareBytes } from '../../encoding/byte-reader.js';
import type { FieldType } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import { fieldQuery, type Scope } from '../parser.js';
import { NOTHING, type Query } from '../query.js';
import type { TermWalk } from './multi-term.js';
import { indexNameQuery, normalize, textualField, wildcardPattern } from './patterns.js';
import { parseRewrite, patternQuery, type Rewrite, type TermPattern } from './rewrite.js';

const ADVICE = ' For optimised prefix queries on text fields please enable [index_prefixes].';

export const prefix = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.missing('value');
  const ignoresCase = options.boolean('case_insensitive') ?? false;
  const rewrite = parseRewrite(options.string('rewrite'));
  const patternOf = (start: string): TermPattern =>
    ignoresCase ? wildcardPattern(`${escapeWildcards(start)}*`, true, scope) : prefixPattern(start);
  if (name === INDEX) return indexNameQuery(patternOf(text), scope);
  const field = textualField(name, 'prefix', scope);
  if (field === undefined) return NOTHING;
  return prefixQuery(field, patternOf(field.analyzer === undefined ? normalize(field, text) : text), scope, rewrite);
});

export function prefixQuery(field: FieldType, pattern: TermPattern, scope: Scope, rewrite?: Rewrite): Query {
  scope.context.checkExpensive('[prefix] queries', ADVICE);
  return patternQuery(field, pattern, scope, rewrite);
}

export function prefixPattern(start: string): TermPattern {
  return {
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
