import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '#proto/v1/common.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { parsingError } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

export interface Patch {
  readonly source: Uint8Array;
  readonly changes: Uint8Array;
}

export type Patched = { readonly source: Uint8Array; readonly isChanged: boolean } | { readonly failure: Failure };

export function update(patches: readonly Patch[]): Patched[] {
  return patches.map(({ source, changes }) => {
    try {
      const document = parseObject(source);
      const isChanged = mergeInto(document, parseObject(changes));
      return { source: new TextEncoder().encode(stringify(document)), isChanged };
    } catch (error) {
      return { failure: toFailure(error) };
    }
  });
}

function parseObject(json: Uint8Array): JsonObject {
  const value = parseExact(asBuffer(json).toString());
  if (!isObject(value)) throw parsingError('[doc] must be an object');
  return value;
}

/** Objects are merged, and all else is replaced. Returns whether anything changed. */
function mergeInto(target: JsonObject, changes: JsonObject): boolean {
  let isChanged = false;
  for (const [key, value = null] of Object.entries(changes)) {
    const old = memberOf(target, key);
    if (isObject(old) && isObject(value)) {
      isChanged = mergeInto(old, value) || isChanged;
    } else if (!isDeepStrictEqual(old, value)) {
      setMember(target, key, value);
      isChanged = true;
    }
  }
  return isChanged;
}
