import { isExactNumber, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { parseExact, parseRounded } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { describePlace, LoadError, type Place, type Row } from '../row.js';

export const NOT_AN_OBJECT = 'a document must be a JSON object';
const BULK_ACTION = /^\{\s*"(?:index|create|update|delete)"\s*:\s*\{\s*(?:\}|"(?:_index|_id|_type)"[^{}]*\})\s*\}$/;

/** The text is sent as it was written, so that numbers keep their digits. */
export function documentRow(source: string, place: Place, idField: string | undefined): Row {
  let json: Json;
  try {
    json = idField === undefined ? parseRounded(source) : parseExact(source);
  } catch (error) {
    return { ...place, refusal: `not valid JSON: ${(error as Error).message}` };
  }
  if (!isObject(json)) return { ...place, refusal: NOT_AN_OBJECT };
  if (BULK_ACTION.test(source)) {
    throw new LoadError(`${describePlace(place)} is an action of a bulk file, not a document: post the file to /_bulk`);
  }
  if (idField === undefined) return { ...place, source };

  const id = idOf(json, idField);
  if (id === '') return { ...place, refusal: `the id field [${idField}] holds no string or number` };
  // No document may hold a field of this name.
  return { ...place, id, source: idField === '_id' ? stringify({ ...json, _id: undefined }) : source };
}

function idOf(json: JsonObject, field: string): string {
  const id = memberOf(json, field);
  return typeof id === 'string' || typeof id === 'number' || isExactNumber(id) ? id.toString() : '';
}
