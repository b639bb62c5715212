// Runs searches whose hits have been rated, and scores how well each ranks them.
import type { Hit } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { encodeDouble, shortestFloat } from '#shared/json/float.js';
import { ExactNumber, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { renderError } from '../../dialect/failure.js';
import type { Route } from '../../route.js';
import { type Metric, parseMetric } from './metrics.js';
import { keyOf, type RatedRequest, readRatedRequests, searchBodyOf } from './rated-requests.js';

const CONCURRENT_SEARCHES_DEFAULT = 10;
const CONCURRENT_SEARCHES_MAX = 256;

export const rankEval: Route = {
  endpoints: ['GET /_rank_eval', 'POST /_rank_eval', 'GET /:index/_rank_eval', 'POST /:index/_rank_eval'],
  prepare(restRequest) {
    const { params } = restRequest;
    const indices = readIndexSelector(params);
    const searchType = params.choice('search_type', ['query_then_fetch', 'dfs_query_then_fetch']);
    const search = { indices, routing: [], globalStatistics: searchType === 'dfs_query_then_fetch' };
    const reader = new ObjectReader('rank_eval', restRequest.json() ?? {});
    const metric = parseMetric(reader.object('metric') ?? reader.missing('metric'));
    const requests = readRatedRequests(reader);
    const concurrency = reader.integer('max_concurrent_searches') ?? CONCURRENT_SEARCHES_DEFAULT;
    if (concurrency < 1) throw illegalArgument('[max_concurrent_searches] must be positive');
    reader.finish();

    return async (backend, call) => {
      const bodies = await boundedMap(requests, 1, (request) => searchBodyOf(request, metric.k, backend, call));
      const outcomes = await boundedMap(
        [...requests.entries()],
        Math.min(concurrency, CONCURRENT_SEARCHES_MAX),
        async ([i, request]) => {
          try {
            const { hits } = await backend.search.search({ ...search, body: bodies[i] }, call);
            return { id: request.id, ...evaluate(request, hits, metric) };
          } catch (error) {
            return { id: request.id, failure: { error: renderError(toFailure(error)) } };
          }
        },
      );
      const scored = outcomes.filter((outcome) => 'score' in outcome);
      const failed = outcomes.filter((outcome) => 'failure' in outcome);
      const mean = scored.reduce((sum, { score }) => sum + score, 0) / scored.length;
      const details = Object.fromEntries(scored.map(({ id, report }) => [id, report]));
      const failures = Object.fromEntries(failed.map(({ id, failure }) => [id, failure]));
      return { encoded: stringify({ metric_score: asDouble(mean), details, failures }) };
    };
  },
};

function evaluate({ ratings }: RatedRequest, hits: readonly Hit[], metric: Metric): { score: number; report: object } {
  const ofHits = hits.map(({ index, id = '' }) => ratings.get(keyOf(index, id)));
  const { score, details } = metric.judge(ofHits, [...ratings.values()]);
  const report = {
    metric_score: asDouble(score),
    unrated_docs: hits.filter((_, i) => ofHits[i] === undefined).map(({ index, id }) => ({ _index: index, _id: id })),
    hits: hits.map((hit, i) => ({ hit: describe(hit), rating: ofHits[i] ?? null })),
    metric_details: { [metric.name]: details },
  };
  return { score, report };
}

function describe({ index, id, score, source }: Hit): object {
  const _score = score === undefined ? null : asDouble(shortestFloat(score));
  return { _index: index, _id: id, _score, _source: source && parseExact(source.toString()) };
}

/** With a decimal point, for clients that tell the kinds of number apart. */
function asDouble(value: number): Json {
  return Number.isFinite(value) ? new ExactNumber(encodeDouble(value)) : String(value);
}
