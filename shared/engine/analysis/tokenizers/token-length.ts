import type { ObjectReader } from '#shared/json/object-reader.js';

/** In UTF-16 units. A longer word is cut into several tokens. */
export const TOKEN_LENGTH_DEFAULT = 255;
const TOKEN_LENGTH_LIMIT = 1024 * 1024;

export function readTokenLength(options: ObjectReader): number {
  const length = options.integer('max_token_length') ?? TOKEN_LENGTH_DEFAULT;
  if (length >= 1 && length <= TOKEN_LENGTH_LIMIT) return length;
  throw options.error(`[max_token_length] must be from 1 to ${TOKEN_LENGTH_LIMIT}: [${length}]`);
}
