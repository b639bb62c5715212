// Where documents choose the keys, all share one dictionary: a term is its key, a zero byte, and then its value.
import { illegalArgument } from '#shared/errors/common.js';
import type { TermRange } from '../field-type.js';

export function keyedTerm(key: string, value: Uint8Array): Buffer {
  if (key.includes('\0')) throw illegalArgument(`a key cannot contain the character [\\0]: [${key}]`);
  return Buffer.concat([Buffer.from(`${key}\0`), value]);
}

/** The terms of a key whose values lie in a range. */
export function keyedRange(key: string, values: TermRange = { includeLower: true, includeUpper: true }): TermRange {
  const { lower, upper, includeLower, includeUpper } = values;
  return {
    lower: keyedTerm(key, lower ?? new Uint8Array(0)),
    upper: upper === undefined ? Buffer.from(`${key}\x01`) : keyedTerm(key, upper),
    includeLower: includeLower || lower === undefined,
    includeUpper: includeUpper && upper !== undefined,
  };
}
