import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '#proto/v1/common.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { parsingError, tooLarge } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { JobContext } from '../job-context.js';
import { runUpdateScript, type UpdateScript } from './scripted-update.js';

/** As much as a request could have brought itself. */
const GROWN_BYTES_MAX = 100 << 20;

export interface Patch {
  readonly source: Uint8Array;
  /** The JSON to merge in, or a script. */
  readonly changes: Uint8Array | UpdateScript;
}

export type Patched =
  | { readonly op: 'index'; readonly source: Uint8Array; readonly isChanged: boolean }
  | { readonly op: 'noop' | 'delete' }
  | { readonly op: 'fail'; readonly failure: Failure };

export function update(patches: readonly Patch[], context: JobContext): Patched[] {
  let grownBytes = 0;
  return patches.map(({ source, changes }) => {
    try {
      const document = parseObject(source);
      if (changes instanceof Uint8Array) return indexing(document, mergeInto(document, parseObject(changes)));
      const outcome = runUpdateScript(changes, document, () => context.checkpoint());
      if (typeof outcome === 'string') return { op: outcome };
      const patched = indexing(outcome, true);
      const growth = Math.max(0, patched.source.length - source.length);
      if (grownBytes + growth > GROWN_BYTES_MAX)
        throw tooLarge(`the scripts of one request may add [${GROWN_BYTES_MAX >> 20}mb] to a shard`);
      grownBytes += growth;
      return patched;
    } catch (error) {
      return { op: 'fail', failure: toFailure(error) };
    }
  });
}

function indexing(document: JsonObject, isChanged: boolean): Extract<Patched, { op: 'index' }> {
  return { op: 'index', source: new TextEncoder().encode(stringify(document)), isChanged };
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
