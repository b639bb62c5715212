import type { Hit } from '#proto/v1/search.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import type { QueryContext } from '../query/context.js';
import type { Query } from '../query/query.js';
import type { FetchSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import type { StoredDocument } from '../segment/stored/record.js';

/** A query, and the context in which it was parsed. */
export interface ParsedQuery {
  readonly context: QueryContext;
  readonly query: Query;
  /** As the request has it, for a part that parses it again. */
  readonly json?: Json;
}

/** One document on its way to being a hit. */
export interface Fetching {
  readonly leaf: Leaf;
  /** Numbered within the leaf. */
  readonly doc: number;
  readonly hit: Hit;
  /** Becomes the hit's `fields`. */
  readonly fields: JsonObject;
  /** Read once, however many parts ask. */
  stored(): StoredDocument;
  /** Parsed once likewise. Empty if the mapping keeps no source. */
  source(): JsonObject;
}

/**
 * Adds one thing to each hit. It checks its options as it is set up, and returns undefined if it was not asked for.
 * What it returns is called in a workspace scope of its own.
 */
export type HitPart = (spec: FetchSpec, search: ParsedQuery) => ((fetching: Fetching) => void) | undefined;
