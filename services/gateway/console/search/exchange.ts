// The search that a question becomes, and its reply.
import type { JsonObject } from '#shared/json/json.js';
import { HIGHLIGHT } from './highlights.js';
import type { Question } from './question.js';

export const PAGE_SIZE = 20;
const FACET_SIZE = 6;
const BARS_MAX = 120;

export interface Hit {
  readonly _index: string;
  readonly _id: string;
  readonly _score: number | null;
  readonly _source?: JsonObject;
  readonly highlight?: Record<string, string[]>;
}

export interface Bucket<Key> {
  readonly key: Key;
  readonly key_as_string?: string;
  readonly doc_count: number;
}

export interface Timeline {
  readonly buckets: readonly Bucket<number>[];
  /** Such as `3h`. */
  readonly interval: string;
}

export interface SearchReply {
  readonly took: number;
  readonly _shards: { readonly failed: number; readonly failures?: readonly { reason: { reason: string } }[] };
  readonly hits: { readonly total: { readonly value: number }; readonly hits: readonly Hit[] };
  readonly aggregations?: {
    readonly timeline?: Timeline;
    readonly [facet: `facet${number}`]: { readonly buckets: readonly Bucket<string | number>[] };
  };
}

export function searchBody(question: Question, facets: readonly string[]): object {
  const { text, timeField, page } = question;
  const words = text === '' ? undefined : { query_string: { query: text, default_operator: 'and' } };
  const counts = facets.map((field, place) => [`facet${place}`, { terms: { field, size: FACET_SIZE } }]);
  const timeline = timeField && { auto_date_histogram: { field: timeField, buckets: BARS_MAX } };
  const latestFirst = timeField && { [timeField]: { order: 'desc', unmapped_type: 'date' } };
  return {
    query: { bool: { must: words, filter: filtersOf(question) } },
    sort: words ? undefined : latestFirst,
    from: page * PAGE_SIZE,
    size: PAGE_SIZE,
    track_total_hits: true,
    highlight: words && { ...HIGHLIGHT, highlight_query: words },
    aggs: { ...Object.fromEntries(counts), timeline },
  };
}

function filtersOf({ filters, timeField, period }: Question): object[] {
  const terms = filters.map(({ field, value }) => ({ term: { [field]: value } }));
  if (timeField === undefined || period === undefined) return terms;
  return [...terms, { range: { [timeField]: { gte: period[0], lt: period[1], format: 'epoch_millis' } } }];
}
