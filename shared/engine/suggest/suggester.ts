import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { ParsedQuery } from '../fetch/hit-part.js';
import type { FetchSpec } from '../search/search-spec.js';

/** What every kind of suggestion is asked with. */
export interface SuggestionRequest {
  readonly field: string;
  readonly text: string;
  /** `text` was given as `regex`. */
  readonly isRegex: boolean;
  readonly analyzer: string | undefined;
  readonly size: number;
  readonly shardSize: number;
}

/** A part of the request's text, and what might stand in its place. It travels between nodes as JSON. */
export interface Entry<Option = unknown> {
  readonly text: string;
  readonly offset: number;
  readonly length: number;
  readonly options: readonly Option[];
}

export interface Suggestion<Option = unknown> {
  onShard(search: ParsedQuery, fetch: FetchSpec): Entry<Option>[];
  /** Makes the best of the options that all shards gave for one entry, each as JSON. */
  reduce(options: Option[]): string[];
}

/** Reads the options that are its own. */
export type Suggester = (request: SuggestionRequest, options: ObjectReader) => Suggestion;

const SIZE_MAX = 10_000;

export function readSize(reader: ObjectReader, key: string): number | undefined {
  const size = reader.integer(key);
  if (size === undefined || (size > 0 && size <= SIZE_MAX)) return size;
  throw illegalArgument(`${key} must be positive and at most [${SIZE_MAX}], but was [${size}]`);
}

export function wholeText<Option>(text: string, options: readonly Option[]): Entry<Option> {
  return { text, offset: 0, length: text.length, options };
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
