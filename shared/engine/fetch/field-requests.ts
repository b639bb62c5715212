// What `fields` and `docvalue_fields` share.
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import { ObjectReader } from '#shared/json/object-reader.js';

export interface FieldRequest {
  /** A name, which may have wildcards. */
  readonly pattern: string;
  readonly format: string | undefined;
}

/** Each is a name, or an object with `field` and `format`. */
export function readFieldRequests(body: ObjectReader, key: string): FieldRequest[] {
  return body.list(key).map((entry) => {
    const reader = new ObjectReader(key, isObject(entry) ? entry : { field: entry });
    const pattern = reader.string('field') ?? reader.missing('field');
    const format = reader.string('format');
    reader.finish();
    return { pattern, format: format === 'use_field_mapping' ? undefined : format };
  });
}

export function appendValues(fields: JsonObject, name: string, values: Json[]): void {
  if (values.length > 0) setMember(fields, name, [...((memberOf(fields, name) ?? []) as Json[]), ...values]);
}
