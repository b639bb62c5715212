// The pipelines that sum up one value of each bucket of a sibling: avg_bucket, max_bucket and their kin.
import { readSigma, showExtendedStats } from '../metrics/extended-stats.js';
import { readPercents, showAnswers } from '../metrics/percentiles.js';
import { showValue } from '../metrics/single-value.js';
import { showStats } from '../metrics/stats.js';
import type { Summary } from '../metrics/summary.js';
import type { NamedResults, Result } from '../result.js';
import type { Formatter } from '../values/value-schema.js';
import { bucketsOf, keyAsString } from './bucket-list.js';
import { readGapPolicy, readPath, valueAt } from './buckets-path.js';
import { type PipelineDefinition, readFormat, type SiblingPipeline } from './pipeline.js';

/** `buckets` are those that have a value. */
type Show = (values: readonly number[], format: Formatter | undefined, buckets: readonly Result[]) => Result;

export function parseAvgBucket(definition: PipelineDefinition): SiblingPipeline {
  return sibling(definition, 'simple_value', (values, format) => showValue(summaryOf(values).avg, format));
}

export function parseSumBucket(definition: PipelineDefinition): SiblingPipeline {
  return sibling(definition, 'simple_value', (values, format) => showValue(summaryOf(values).sum, format));
}

export function parseMinBucket(definition: PipelineDefinition): SiblingPipeline {
  return sibling(definition, 'bucket_metric_value', showExtreme('min'));
}

export function parseMaxBucket(definition: PipelineDefinition): SiblingPipeline {
  return sibling(definition, 'bucket_metric_value', showExtreme('max'));
}

export function parseStatsBucket(definition: PipelineDefinition): SiblingPipeline {
  return sibling(definition, 'stats_bucket', (values, format) => showStats(summaryOf(values), format));
}

export function parseExtendedStatsBucket(definition: PipelineDefinition): SiblingPipeline {
  const sigma = readSigma(definition);
  return sibling(definition, 'extended_stats_bucket', (values, format) => {
    const squares = values.reduce((sum, value) => sum + value * value, 0);
    return showExtendedStats(summaryOf(values), squares, sigma, format);
  });
}

export function parsePercentilesBucket(definition: PipelineDefinition): SiblingPipeline {
  const percents = readPercents(definition.options);
  const keyed = definition.options.boolean('keyed') ?? true;
  return sibling(definition, 'percentiles_bucket', (values, format) => {
    const sorted = Float64Array.from(values).sort();
    const nearest = (percent: number): number => sorted[Math.round((percent / 100) * (sorted.length - 1))] ?? NaN;
    return showAnswers(percents, nearest, keyed, format);
  });
}

function sibling({ options }: PipelineDefinition, resultType: string, show: Show): SiblingPipeline {
  const [path, gaps, format] = [readPath(options), readGapPolicy(options), readFormat(options)];
  return {
    paths: [path],
    resultType,
    compute(siblings) {
      const [buckets, steps] = findBuckets(siblings, path.steps);
      const values = buckets.map((bucket) => valueAt(bucket, steps, gaps) ?? NaN);
      const hasValue = (_: unknown, i: number): boolean => !Number.isNaN(values[i]);
      return show(values.filter(hasValue), format, buckets.filter(hasValue));
    },
  };
}

/** The first list of buckets along a path, and the rest of the path. */
function findBuckets(
  { headings, results }: NamedResults,
  [name, ...rest]: readonly string[],
): [readonly Result[], string[]] {
  const result = results[headings.findIndex(({ plainName }) => plainName === name)];
  const buckets = bucketsOf(result);
  return buckets === undefined ? findBuckets(result.aggregations as NamedResults, rest) : [buckets, rest];
}

function showExtreme(end: 'min' | 'max'): Show {
  return (values, format, buckets) => {
    const extreme = values.length === 0 ? NaN : summaryOf(values)[end];
    return { ...showValue(extreme, format), keys: buckets.filter((_, i) => values[i] === extreme).map(keyAsString) };
  };
}

function summaryOf(values: readonly number[]): Summary {
  const sum = values.reduce((total, value) => total + value, 0);
  return {
    count: values.length,
    min: values.reduce((least, value) => Math.min(least, value), Infinity),
    max: values.reduce((greatest, value) => Math.max(greatest, value), -Infinity),
    avg: sum / values.length,
    sum,
  };
}
