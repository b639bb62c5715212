import type { Json, JsonObject, JsonScalar } from '#shared/json/json.js';
import type { Analyzer } from '../analysis/analyzer.js';
import type { DocumentSink, TermsShape } from '../indexing/document-sink.js';
import type { Numeric, NumericRange } from '../numeric.js';

/** A mapped field: how its values enter a segment, and how a request's values are compared with them. */
export interface FieldType {
  /** The full dotted path. */
  readonly name: string;
  /** As the mapping spells it, such as `keyword`. */
  readonly type: string;
  /** False if the field is neither indexed nor has a column. */
  readonly searchable: boolean;
  /** It can be sorted and aggregated on: by its numbers if it has those, else by its terms' ordinals. */
  readonly hasColumn: boolean;
  /** Set if the field has terms in the dictionary. */
  readonly terms?: TermCodec;
  /** Set if the field has a column of numbers. */
  readonly numbers?: NumberCodec;
  /** Set if a document's text is split into terms. */
  readonly analyzer?: Analyzer;
  /** Set if one value may be an object or an array. */
  readonly structured?: StructuredValues;
  /** Set if `numbers` rounds the values. Queries and sorts then take this field instead. */
  readonly precise?: FieldType;
  /** Numbers come with their spelling even though it has `numbers`. */
  readonly readsSpelling?: boolean;
  /** Set if every document has this term, whatever its source says. */
  readonly constant?: string;
  /** Fields that it fills beside itself, such as `title._2gram`. Requests can name them. */
  readonly subfields?: readonly FieldType[];
  /** Set if the keys of its objects are not mapped, and yet requests can name them, as in `labels.release`. */
  readonly keyed?: (key: string) => FieldType;
  /** Set on what `keyed` returns. All keys share the dictionary `name`, where each has a range of terms. */
  readonly key?: string;
  /** How `fields` shows a value of `_source`, if not as text. What it returns may throw, or give undefined to skip one. */
  readonly presenter?: (options: ValueOptions) => (value: Json) => Json | undefined;

  /** Adds one value of `document`. Throws if the type does not take it. */
  index(value: JsonScalar, sink: DocumentSink, document?: JsonObject): void;
}

export interface StructuredValues {
  /** Numbers within a value come with their spelling, as a long or a keyword needs. That takes a slower parser. */
  readonly readsSpelling: boolean;
  /** Whether an array is one value, as `[lon, lat]` is. If not, or if this is unset, it is a list of values. */
  isOneValue?(array: Json[]): boolean;
  /** What stands for an object in the multi-fields that take none. */
  plainValues?(value: JsonObject): Json[];
  /** As `FieldType.index`, which still gets the scalars. */
  index(value: JsonObject | Json[], sink: DocumentSink, document?: JsonObject): void;
}

export interface Bounds {
  readonly lower?: JsonScalar;
  readonly upper?: JsonScalar;
  /** How a field's range must lie to these bounds. For a field of single values, the three are one. */
  readonly relation?: 'intersects' | 'contains' | 'within';
  readonly includeLower: boolean;
  readonly includeUpper: boolean;
}

/** In the order of bytes. */
export interface TermRange {
  readonly lower?: Uint8Array;
  readonly upper?: Uint8Array;
  /** Set if only some of the terms between the ends are meant. */
  readonly accepts?: (term: Uint8Array) => boolean;
  readonly includeLower: boolean;
  readonly includeUpper: boolean;
}

export interface TermCodec {
  readonly shape: TermsShape;
  /** The terms are UTF-8 text, so prefixes and patterns apply to them. */
  readonly textual: boolean;
  /** Set if `match` queries split their text; else they take it as one value. */
  readonly searchAnalyzer?: Analyzer;
  /** For phrases, where that differs from `searchAnalyzer`. */
  readonly searchQuoteAnalyzer?: Analyzer;
  /** What the field's analysis does to a part of a term, as in a prefix, wildcard or fuzzy query. */
  readonly normalize?: (text: string) => string;

  /** The term that equals a value, or the range that it stands for, as `10.0.0.0/8` does. */
  exact(value: JsonScalar, options?: ValueOptions): Uint8Array | TermRange;
  range(bounds: Bounds, options?: ValueOptions): TermRange;
  /** Where the field has a better way to its terms' prefixes than a walk: the term, or range, that stands for one. */
  prefix?(text: string): { field: FieldType; terms: Uint8Array | TermRange } | undefined;
  display(term: Uint8Array): string;
}

/** How a request wants values read or shown. */
export interface ValueOptions {
  readonly nowMs: number;
  readonly format?: string;
  readonly timeZone?: string;
}

export interface NumberCodec {
  /** Integers, dates (in milliseconds) and booleans (0 and 1) are whole. */
  readonly kind: 'integer' | 'real' | 'date' | 'boolean';
  /** A date field's own `format`. */
  readonly pattern?: string;

  /** A request's value, as the column would hold it. */
  parse(value: JsonScalar, options: ValueOptions): Numeric;
  /** The column values within bounds; `min > max` if there can be none. A term query gives its value as both. */
  range(bounds: Bounds, options: ValueOptions): NumericRange;
  /** What `key_as_string` shows. Undefined if that is just the number. */
  formatter(options: ValueOptions): ((value: Numeric) => string) | undefined;
}
