import { illegalArgument } from '#shared/errors/common.js';
import type { PleiadError } from '#shared/errors/error.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { cannotExecute } from '../errors.js';
import { splitFigure } from '../path.js';
import { Double, FIGURE, NamedResults, type Result } from '../result.js';
import { bucketsOf, keyAsString, keyParts } from './bucket-list.js';

export interface BucketsPath {
  readonly text: string;
  /** Names of aggregations, quoted keys of buckets, and last perhaps a figure. */
  readonly steps: readonly string[];
}

const GAP_POLICIES = ['skip', 'insert_zeros', 'keep_values'] as const;

/** What stands for the value of a bucket that has no documents, or no value. */
export type GapPolicy = (typeof GAP_POLICIES)[number];

const ONE_VALUE = 'buckets_path must reference either a number value or a single value numeric metric aggregation';

/** Errors name a result by its class in Elasticsearch. */
const CLASS_NAMES = new Map([
  ['sterms', 'StringTerms'],
  ['lterms', 'LongTerms'],
  ['dterms', 'DoubleTerms'],
]);

export function parsePath(text: string): BucketsPath {
  const steps = text
    .split('>')
    .flatMap((step, i, all) => (i === all.length - 1 || step.endsWith(']') ? splitFigure(step) : step));
  return { text, steps: steps.filter((step) => step !== undefined) };
}

export function readPath(options: ObjectReader): BucketsPath {
  const [text, other] = options.strings('buckets_path') ?? options.missing('buckets_path');
  if (text === undefined || other !== undefined) throw options.error('[buckets_path] must contain a single entry');
  return parsePath(text);
}

export function readGapPolicy(options: ObjectReader): GapPolicy {
  return options.choice('gap_policy', GAP_POLICIES) ?? 'skip';
}

/** NaN is a gap to skip. Undefined means that the bucket lacks the result, as the first lacks a derivative. */
export function valueAt(bucket: Result, steps: readonly string[], gaps: GapPolicy): number | undefined {
  const value = inBucket(bucket, steps);
  if (value === undefined) return undefined;
  const isEmpty = bucket.doc_count === 0 && steps.at(-1) !== '_count' && gaps !== 'keep_values';
  if (Number.isFinite(value) && !isEmpty) return value;
  return gaps === 'insert_zeros' ? 0 : NaN;
}

function inBucket(bucket: Result, [name = '_count', ...rest]: readonly string[]): number | undefined {
  if (name === '_count') return bucket.doc_count as number;
  if (name === '_key') return Number(keyParts(bucket)[0]);
  const { headings, results } = bucket.aggregations as NamedResults;
  const index = headings.findIndex((heading) => heading.plainName === name);
  if (index < 0) return undefined;
  const result = results[index];
  if (result.aggregations instanceof NamedResults) return inBucket(result, rest[0] === 'doc_count' ? [] : rest);
  const buckets = bucketsOf(result);
  if (buckets === undefined) return figureOf(result, name, rest);
  const [step, ...below] = rest;
  if (step === '_bucket_count') return buckets.length;
  if (step === undefined) throw notOneValue(CLASS_NAMES.get(headings[index].type) ?? headings[index].type, name);
  if (!/^'.*'$/s.test(step)) throw notOneValue('Object[]', name);
  const chosen = buckets.find((candidate) => keyAsString(candidate) === step.slice(1, -1));
  return chosen && inBucket(chosen, below);
}

function figureOf(result: Result, name: string, steps: readonly string[]): number {
  if (steps.length === 0 && !('value' in result)) {
    throw cannotExecute(`${ONE_VALUE}, but [${name}] contains multiple values. Please specify which to use.`);
  }
  const figure = steps.join('.') || 'value';
  const value = result[FIGURE]?.(figure) ?? result[figure];
  if (value === null) return NaN;
  if (value instanceof Double) return value.value;
  if (typeof value === 'number') return value;
  throw illegalArgument(`path not supported for [${name}]: [${figure}]`);
}

function notOneValue(found: string, name: string): PleiadError {
  return cannotExecute(`${ONE_VALUE}, got: [${found}] at aggregation [${name}]`);
}
