// The fields that a query over several of them searches.
import { illegalArgument } from '#shared/errors/common.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { FieldType } from '../../mapping/field-type.js';
import { CLAUSES_MAX } from '../compound/bool.js';
import { bestOf } from '../compound/dis-max.js';
import { boosted, type Scope } from '../parser.js';
import { NOTHING } from '../query.js';
import type { TextQuery } from './text-query.js';

export interface WeightedField {
  readonly field: FieldType;
  readonly weight: number;
}

/** What a query names, or else the index's default. `_all` is another name for `*`. */
export function fieldPatterns(given: readonly string[] | undefined, { context }: Scope): string[] {
  const patterns = given?.length ? given : context.shard.settings.get(shardSettings.defaultFields);
  return patterns.map((pattern) => (pattern === '_all' ? '*' : pattern));
}

/** Few texts suit every field, so a search of all of them is lenient unless it says otherwise. */
export function isEveryField(patterns: readonly string[]): boolean {
  return patterns.some((pattern) => pattern === '*' || pattern.startsWith('*^'));
}

/** A pattern is a name, with wildcards or not, and maybe a weight: `title^2`. */
export function resolveFields(patterns: readonly string[], scope: Scope, suffix?: string): WeightedField[] {
  const resolved = new Map<string, WeightedField>();
  for (const pattern of patterns) {
    const [name, factor = '1'] = pattern.split('^');
    if (factor === '' || !(Number(factor) >= 0))
      throw illegalArgument(`the boost of [${pattern}] must be a number, and not negative`);
    for (const field of fieldsNamed(name, scope, suffix)) {
      resolved.set(field.name, { field, weight: Number(factor) * (resolved.get(field.name)?.weight ?? 1) });
    }
  }
  if (resolved.size > CLAUSES_MAX) {
    throw illegalArgument(`field expansion matches too many fields, limit: ${CLAUSES_MAX}, got: ${resolved.size}`);
  }
  return [...resolved.values()];
}

/** With a suffix, the field of that longer name stands in wherever there is one. */
function fieldsNamed(name: string, { context }: Scope, suffix: string | undefined): FieldType[] {
  const { mapping } = context.shard;
  const takesText = (field: FieldType): boolean => field.searchable && (field.terms ?? field.numbers) !== undefined;
  const fields = name.includes('*') ? mapping.fieldsMatching(name).filter(takesText) : [mapping.field(name)];
  return fields.flatMap((field) => (field && suffix && mapping.field(field.name + suffix)) || (field ?? []));
}

/** The best of a query in each field. Undefined if `build` had nothing to seek in any. */
export function acrossFields(
  fields: readonly WeightedField[],
  tieBreaker: number,
  scope: Scope,
  build: (field: FieldType, scope: Scope) => TextQuery | undefined,
): TextQuery | undefined {
  if (fields.length === 0) return NOTHING;
  const queries = fields.flatMap(({ field, weight }) => build(field, boosted(scope, weight)) ?? []);
  if (queries.length === 0) return undefined;
  return queries.length === 1 && fields.every(({ weight }) => weight === 1) ? queries[0] : bestOf(queries, tieBreaker);
}
