// Measures of how well the hits of a search agree with someone's ratings.
import { illegalArgument, parsingError } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';

export interface Metric {
  readonly name: string;
  /** How many hits are judged. */
  readonly k: number;
  readonly judge: Judge;
}

/** `hits` has the rating of each hit in order, where it has one. `rated` has all ratings, of hits or not. */
type Judge = (
  hits: readonly (number | undefined)[],
  rated: readonly number[],
) => { readonly score: number; readonly details: object };

const METRICS = new Map<string, (options: ObjectReader) => Judge>([
  ['precision', precision],
  ['recall', recall],
  ['mean_reciprocal_rank', reciprocalRank],
  ['dcg', discountedGain],
  ['expected_reciprocal_rank', expectedReciprocalRank],
]);

export function parseMetric(json: JsonObject): Metric {
  const [name, other] = Object.keys(json);
  const read = other === undefined ? METRICS.get(name) : undefined;
  if (read === undefined) throw parsingError(`[metric] takes one of [${[...METRICS.keys()].join(', ')}]`);
  const options = new ObjectReader(name, json[name]);
  const k = options.integer('k') ?? 10;
  if (k <= 0) throw illegalArgument('Window size k must be positive.');
  const judge = read(options);
  options.finish();
  return { name, k, judge };
}

function readRelevance(options: ObjectReader): (rating: number | undefined) => boolean {
  const threshold = options.integer('relevant_rating_threshold') ?? 1;
  if (threshold < 0) throw illegalArgument('Relevant rating threshold must be a positive integer.');
  return (rating) => rating !== undefined && rating >= threshold;
}

function precision(options: ObjectReader): Judge {
  const isRelevant = readRelevance(options);
  const ignoresUnrated = options.boolean('ignore_unlabeled') ?? false;
  return (hits) => {
    const relevant = hits.filter(isRelevant).length;
    const judged = hits.length - (ignoresUnrated ? unratedCount(hits) : 0);
    return { score: share(relevant, judged), details: { relevant_docs_retrieved: relevant, docs_retrieved: judged } };
  };
}

function recall(options: ObjectReader): Judge {
  const isRelevant = readRelevance(options);
  return (hits, rated) => {
    const [found, all] = [hits.filter(isRelevant).length, rated.filter(isRelevant).length];
    return { score: share(found, all), details: { relevant_docs_retrieved: found, relevant_docs: all } };
  };
}

function reciprocalRank(options: ObjectReader): Judge {
  const isRelevant = readRelevance(options);
  return (hits) => {
    const rank = hits.findIndex(isRelevant) + 1;
    return { score: share(1, rank), details: { first_relevant: rank || -1 } };
  };
}

function discountedGain(options: ObjectReader): Judge {
  const normalizes = options.boolean('normalize') ?? false;
  const unratedAs = options.integer('unknown_doc_rating') ?? 0;
  const gainOf = (ratings: readonly (number | undefined)[]): number =>
    ratings.reduce<number>((sum, rating = unratedAs, i) => sum + (2 ** rating - 1) / Math.log2(i + 2), 0);
  return (hits, rated) => {
    const dcg = gainOf(hits);
    const ideal = normalizes ? gainOf(rated.toSorted((a, b) => b - a).slice(0, hits.length)) : 0;
    const normalized = ideal === 0 ? {} : { ideal_dcg: ideal, normalized_dcg: dcg / ideal };
    return {
      score: normalizes ? share(dcg, ideal) : dcg,
      details: { dcg, ...normalized, unrated_docs: unratedCount(hits) },
    };
  };
}

/** A reader goes down the hits, and stops at each with a chance that grows with its rating. */
function expectedReciprocalRank(options: ObjectReader): Judge {
  const ratingMax = options.integer('maximum_relevance') ?? options.missing('maximum_relevance');
  const unratedAs = options.integer('unknown_doc_rating') ?? 0;
  return (hits) => {
    let [score, stillReading] = [0, 1];
    hits.forEach((rating = unratedAs, i) => {
      const stops = (2 ** rating - 1) / 2 ** ratingMax;
      score += (stillReading * stops) / (i + 1);
      stillReading *= 1 - stops;
    });
    return { score, details: { unrated_docs: unratedCount(hits) } };
  };
}

function unratedCount(hits: readonly (number | undefined)[]): number {
  return hits.filter((rating) => rating === undefined).length;
}

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
