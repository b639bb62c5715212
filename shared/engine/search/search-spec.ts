import type { Json } from '#shared/json/json.js';

/** The body of a search, checked as far as is possible without a mapping. */
export interface SearchSpec {
  readonly query: Json | undefined;
  readonly aggregations: Json | undefined;
  readonly from: number;
  readonly size: number;
  /** Empty for the best scores first. */
  readonly sort: readonly SortSpec[];
  readonly trackScores: boolean;
  /** Matches are counted exactly up to this many: Infinity for all, -1 for not at all. */
  readonly trackTotalHits: number;
  readonly timeoutMs: number | undefined;
  readonly fetch: FetchSpec;
}

export interface SortSpec {
  /** A field, `_score` or `_doc`. */
  readonly field: string;
  readonly descending: boolean;
  /** `_last`, `_first`, or the value to sort by where a document has none. */
  readonly missing: string;
  /** Which of several values counts. */
  readonly mode: 'min' | 'max';
  readonly unmappedType: string | undefined;
}

export interface FetchSpec {
  /** Undefined if the source is not wanted. */
  readonly source: SourcePatterns | undefined;
  /** Names with wildcards. */
  readonly storedFields: readonly string[];
  /** False for `stored_fields: _none_`, which drops `_id` and `_routing` too. */
  readonly metadata: boolean;
  readonly version: boolean;
  readonly seqNoAndPrimaryTerm: boolean;
}

export interface SourcePatterns {
  readonly includes: readonly string[];
  readonly excludes: readonly string[];
}
