import type { Json, JsonObject, JsonScalar } from '#shared/json/json.js';
import type { FieldRequest } from '../fetch/field-requests.js';
import type { ScriptField } from '../fetch/script-fields.js';
import type { FieldHighlight } from '../highlight/highlight-spec.js';
import type { GeoSort } from '../sort/geo-distance-key.js';
import type { ScriptSort } from '../sort/script-key.js';
import type { KnnSearch } from '../vectors/knn-search.js';

/** The body of a search, checked as far as is possible without a mapping. */
export interface SearchSpec extends FlowSpec {
  /** With the `knn` searches in it. */
  readonly query: Json | undefined;
  readonly knn: readonly KnnSearch[];
  readonly aggregations: Json | undefined;
  readonly suggest?: JsonObject;
  readonly from: number;
  readonly size: number;
  /** Empty for the best scores first. */
  readonly sort: readonly SortSpec[];
  readonly trackScores: boolean;
  /** Matches are counted exactly up to this many: Infinity for all, -1 for not at all. */
  readonly trackTotalHits: number;
  readonly timeoutMs: number | undefined;
  readonly profiles: boolean;
  readonly fetch: FetchSpec;
}

/** What narrows, pages through or reworks the matches of the query. */
export interface FlowSpec {
  /** Narrows the hits and their total, but not what is aggregated. */
  readonly postFilter: Json | undefined;
  readonly minScore: number | undefined;
  /** Each shard sees only its first so many hits. */
  readonly terminateAfter: number | undefined;
  /** One value for each level of the sort. */
  readonly searchAfter: readonly (JsonScalar | null)[] | undefined;
  readonly slice: Slice | undefined;
  readonly pit: PointInTime | undefined;
  readonly collapse: CollapseSpec | undefined;
  readonly rescore: readonly RescoreSpec[];
  /** Index expressions and their boosts. The first that matches counts. */
  readonly indicesBoost: readonly (readonly [string, number])[];
  readonly statsGroups: readonly string[];
}

export interface Slice {
  readonly field: string;
  readonly id: number;
  readonly max: number;
}

export interface PointInTime {
  readonly id: string;
  readonly keepAliveMs: number | undefined;
}

export interface CollapseSpec {
  readonly field: string;
  readonly innerHits: readonly GroupHitsSpec[];
  /** Of the searches for inner hits. */
  readonly concurrency: number;
}

export interface GroupHitsSpec {
  readonly name: string;
  /** Its `from + size`. */
  readonly window: number;
  /** A search body that lacks only the query for a group. */
  readonly body: JsonObject;
}

export interface RescoreSpec {
  /** How many of each shard's best hits are scored again. */
  readonly window: number;
  readonly query: Json;
  readonly queryWeight: number;
  readonly rescoreWeight: number;
  readonly mode: 'total' | 'multiply' | 'avg' | 'max' | 'min';
}

export interface SortSpec {
  /** A field, `_score` or `_doc`. */
  readonly field: string;
  readonly descending: boolean;
  /** `_last`, `_first`, or the value to sort by where a document has none. */
  readonly missing: string;
  /** How several values become one. */
  readonly mode: 'min' | 'max' | 'sum' | 'avg' | 'median';
  readonly numericType?: 'long' | 'double' | 'date' | 'date_nanos';
  /** How hits show a date, and `search_after` gives it. */
  readonly format?: string;
  readonly unmappedType: string | undefined;
  readonly nested?: NestedSort;
  /** Set for `_geo_distance`. */
  readonly geo?: GeoSort;
  /** Set for `_script`. */
  readonly script?: ScriptSort;
}

/** Which nested documents give a document the values to sort by. */
export interface NestedSort {
  readonly path: string;
  readonly filter: Json | undefined;
  readonly childrenMax: number;
  /** The next level down. */
  readonly nested: NestedSort | undefined;
}

export interface FetchSpec {
  /** Undefined if the source is not wanted. */
  readonly source: SourcePatterns | undefined;
  /** Names with wildcards. */
  readonly storedFields: readonly string[];
  /** False for `stored_fields: _none_`, which drops `_id` and `_routing` too. */
  readonly metadata: boolean;
  readonly version: boolean;
  readonly explain?: boolean;
  readonly seqNoAndPrimaryTerm: boolean;
  readonly highlight?: readonly FieldHighlight[];
  readonly fields?: readonly FieldRequest[];
  readonly scriptFields?: readonly ScriptField[];
  readonly docvalueFields?: readonly FieldRequest[];
  readonly collapseField?: string;
}

export interface SourcePatterns {
  readonly includes: readonly string[];
  readonly excludes: readonly string[];
}
