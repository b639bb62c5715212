// A document's terms are not kept by document. What needs them analyses its text again, as indexing did.
import { asList, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import type { Token } from '../analysis/analyzer.js';
import { valuesAt } from '../fetch/source-values.js';
import type { FieldType } from '../mapping/field-type.js';
import type { Mapping } from '../mapping/mapping.js';

/** Whether its values are text, and its terms come from that. */
export function isText({ name, terms, analyzer, structured, key }: FieldType): boolean {
  const isPlain = structured === undefined && key === undefined && !name.startsWith('_');
  return isPlain && (analyzer !== undefined || terms?.textual === true);
}

export function parameterOf(field: FieldType, key: string, mapping: Mapping): Json | undefined {
  return mapping.names.definitionOf(field.name)?.parameters.get(key)?.value;
}

/** The values that a field indexed. `storedFields` is the JSON of those that the document keeps beside its source. */
export function textsOf(field: FieldType, mapping: Mapping, source: JsonObject, storedFields?: string): string[] {
  let values: readonly Json[] = [];
  for (const path of mapping.names.sourcePathsOf(field.name)) values = values.concat(valuesAt(source, path));
  if (values.length === 0 && storedFields !== undefined) {
    values = asList(memberOf(parseExact(storedFields) as JsonObject, field.name));
  }
  const lengthMax = Number(parameterOf(field, 'ignore_above', mapping) ?? Infinity);
  return values
    .filter(isScalar)
    .map(String)
    .filter((text) => text.length <= lengthMax);
}

export function tokensOf({ analyzer, terms }: FieldType, text: string): Token[] {
  if (analyzer !== undefined) return analyzer.tokens(text);
  return [
    { term: terms?.normalize?.(text) ?? text, position: 0, startOffset: 0, endOffset: text.length, type: 'word' },
  ];
}
