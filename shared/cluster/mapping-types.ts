// The mapping types of Elasticsearch 5 and 6. Documents store none: an index has one, the first that it is written by.
import type { IndexState } from '#proto/internal/state.js';
import { illegalArgument } from '../errors/common.js';
import type { PleiadError } from '../errors/error.js';

/** Stands for whichever type an index has. */
export const ANY_TYPE = '_doc';
const TYPE_LENGTH_MAX = 255;

export function isNamedType(type: string | undefined): type is string {
  return type !== undefined && type !== ANY_TYPE;
}

/** An index that has no type yet answers to all. */
export function answersTo(index: IndexState, type: string | undefined): boolean {
  return !isNamedType(type) || index.type === undefined || index.type === type;
}

/** Throws if the index has another type. */
export function withType(index: IndexState, type: string | undefined): IndexState {
  if (!isNamedType(type) || index.type === type) return index;
  if (index.type !== undefined) throw secondType(index, type);
  if (!/^[^_,][^,]*$/.test(type) || type.length > TYPE_LENGTH_MAX || !type.isWellFormed()) {
    const rule = `have 1 to ${TYPE_LENGTH_MAX} characters, no comma, and no '_' at its start`;
    throw illegalArgument(`mapping type name [${type}] must ${rule}`);
  }
  return { ...index, type };
}

export function secondType(index: IndexState, type: string): PleiadError {
  return illegalArgument(
    `index [${index.name}] has the type [${index.type}], and cannot have more than 1 type: ` +
      `[${type}] would share its ids. Give [${type}] an index of its own`,
  );
}
