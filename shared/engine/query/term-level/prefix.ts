import { compareBytes } from '../../encoding/byte-reader.js';
import type { FieldType } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import { fieldQuery, type Scope } from '../parser.js';
import { everything, NOTHING } from '../query.js';
import { multiTermQuery, type TermWalk } from './multi-term.js';

export const prefix = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.missing('value');
  options.choice('rewrite', ['constant_score']);
  if (name === INDEX) return scope.context.shard.index.startsWith(text) ? everything(scope.boost) : NOTHING;
  const field = textualField(name, 'prefix', scope);
  return field === undefined ? NOTHING : multiTermQuery(field.name, prefixWalk(Buffer.from(text)), scope);
});

export function prefixWalk(start: Uint8Array): TermWalk {
  return (cursor, take) => {
    cursor.seek(start);
    for (; !cursor.isDone; cursor.next()) {
      if (compareBytes(cursor.bytes, 0, Math.min(cursor.length, start.length), start, 0, start.length) !== 0) return;
      take();
    }
  };
}

/** Undefined if the field is not mapped. Throws if its terms are not text. */
export function textualField(name: string, queryType: string, { context }: Scope): FieldType | undefined {
  const field = context.field(name);
  if (field === undefined || field.terms?.textual) return field;
  const actual = `not on [${name}] which is of type [${field.type}]`;
  throw context.error(`Can only use ${queryType} queries on keyword, text and wildcard fields - ${actual}`);
}
