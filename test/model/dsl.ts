// The part of the search language that the model speaks.
import type { Source } from './corpus.js';

export type Field = Exclude<keyof Source, 'note'>;
export type Value = string | number | boolean;

type ByField<Options> = Record<string, Options & { boost: number }>;

export interface Bounds {
  gt?: Value;
  gte?: Value;
  lt?: Value;
  lte?: Value;
}

export interface Bool {
  must: Query[];
  filter: Query[];
  should: Query[];
  must_not: Query[];
  minimum_should_match: number;
  boost: number;
}

export type Query =
  | { bool: Bool }
  | { match: ByField<{ query: string; operator?: 'and'; minimum_should_match?: number }> }
  | { match_phrase: ByField<{ query: string }> }
  | { term: ByField<{ value: Value }> }
  | { terms: { [field: string]: Value[] | number; boost: number } }
  | { range: ByField<Bounds> }
  | { prefix: ByField<{ value: string }> }
  | { exists: { field: Field; boost: number } }
  | { ids: { values: string[]; boost: number } }
  | { match_all: { boost: number } };

export interface SortOptions {
  order: 'asc' | 'desc';
  mode: 'min' | 'max';
  missing: Value;
}

export type Sort = Record<string, SortOptions>;

/** The one field that a query or a sort names, and what it says of it. */
export function onlyField<Options>(byField: Record<string, Options>): [Field, Options] {
  return Object.entries(byField)[0] as [Field, Options];
}
