import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import type { SearchableShard } from '../../query/context.js';

/** Checks each correction against the index. */
export interface Collation {
  readonly keepsAll: boolean;
  matches(suggestion: string, shard: SearchableShard): boolean;
}

export function parseCollation(json: JsonObject | undefined): Collation | undefined {
  if (json === undefined) return undefined;
  throw illegalArgument('[collate] is not supported');
}
