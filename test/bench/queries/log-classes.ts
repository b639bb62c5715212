import type { JsonObject } from '#shared/json/json.js';
import type { Corpus } from '../corpora/corpus.js';
import { DAY_MS, HOUR_MS, logs, type LogLine } from '../corpora/logs.js';
import type { Random } from '../random.js';
import type { QueryClass } from './query-class.js';

const TERM_FIELDS = ['status', 'method', 'path'] as const;

export const logClasses: QueryClass<LogLine>[] = [
  {
    name: 'newest',
    title: 'time range and term filter, newest first',
    source: logs,
    draw(corpus, random): JsonObject {
      const field = random.pick(TERM_FIELDS);
      const term = { [field]: corpus.draw(random)[field] };
      const filter = [timeRange(corpus, random, HOUR_MS, 15 * DAY_MS), { term }];
      return { query: { bool: { filter } }, sort: [{ '@timestamp': 'desc' }] };
    },
  },
  aggregationClass('histogram', 'date_histogram', () => ({
    hours: dateHistogram({ calendar_interval: 'hour' }),
  })),
  aggregationClass('terms-avg', 'terms with avg', (random) => ({
    top: { terms: { field: random.pick(TERM_FIELDS) }, aggs: { time: { avg: { field: 'response_time' } } } },
  })),
  aggregationClass('histogram-terms-sum', 'date_histogram with terms and sum under it', (random) => ({
    days: {
      // In UTC, OpenSearch 3.5 takes a shortcut that fails with a 500 on most of these.
      ...dateHistogram({ calendar_interval: 'day', time_zone: 'Europe/Paris' }),
      aggs: {
        top: { terms: { field: random.pick(['status', 'method']) }, aggs: { sent: { sum: { field: 'bytes' } } } },
      },
    },
  })),
];

/** For the large corpus, where a scan would show. */
export const lookupClasses: QueryClass<LogLine>[] = [
  lookupClass('number', 'one rare number', 'bytes'),
  lookupClass('address', 'one address', 'client_ip'),
];

function lookupClass(name: string, title: string, field: keyof LogLine): QueryClass<LogLine> {
  return {
    name,
    title,
    source: logs,
    draw: (corpus, random) => ({ query: { term: { [field]: corpus.draw(random)[field] } } }),
  };
}

/** Without empty buckets, since OpenSearch 3.5 sometimes adds some past the end of the range. */
function dateHistogram(options: JsonObject): JsonObject {
  return { date_histogram: { field: '@timestamp', min_doc_count: 1, ...options } };
}

/** Aggregates 3 to 15 days, which is three tenths of the corpus on average. */
function aggregationClass(name: string, title: string, aggs: (random: Random) => JsonObject): QueryClass<LogLine> {
  return {
    name,
    title,
    source: logs,
    draw: (corpus, random) => ({
      size: 0,
      query: timeRange(corpus, random, 3 * DAY_MS, 15 * DAY_MS),
      aggs: aggs(random),
    }),
  };
}

function timeRange(corpus: Corpus<LogLine>, random: Random, widthMsMin: number, widthMsMax: number): JsonObject {
  const timeMsAt = (position: number): number => Date.parse(corpus.document(position)['@timestamp']);
  const widthMs = random.between(widthMsMin, widthMsMax);
  const fromMs = random.between(timeMsAt(0), timeMsAt(corpus.count - 1) - widthMs);
  const bounds = { gte: new Date(fromMs).toISOString(), lt: new Date(fromMs + widthMs).toISOString() };
  return { range: { '@timestamp': bounds } };
}
