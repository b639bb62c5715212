import {
  parseAvgBucket,
  parseExtendedStatsBucket,
  parseMaxBucket,
  parseMinBucket,
  parsePercentilesBucket,
  parseStatsBucket,
  parseSumBucket,
} from './bucket-metrics.js';
import { parseBucketScript } from './bucket-script.js';
import { parseBucketSelector } from './bucket-selector.js';
import { parseBucketSort } from './bucket-sort.js';
import { parseCumulativeSum } from './cumulative-sum.js';
import { parseDerivative } from './derivative.js';
import { parseMovingAvg } from './moving-avg.js';
import { parseMovingFn } from './moving-fn.js';
import type { PipelineParser } from './pipeline.js';
import { parseSerialDiff } from './serial-diff.js';

export const pipelineParsers = new Map<string, PipelineParser>([
  ['avg_bucket', parseAvgBucket],
  ['bucket_script', parseBucketScript],
  ['bucket_selector', parseBucketSelector],
  ['bucket_sort', parseBucketSort],
  ['cumulative_sum', parseCumulativeSum],
  ['derivative', parseDerivative],
  ['extended_stats_bucket', parseExtendedStatsBucket],
  ['max_bucket', parseMaxBucket],
  ['min_bucket', parseMinBucket],
  ['moving_avg', parseMovingAvg],
  ['moving_fn', parseMovingFn],
  ['percentiles_bucket', parsePercentilesBucket],
  ['serial_diff', parseSerialDiff],
  ['stats_bucket', parseStatsBucket],
  ['sum_bucket', parseSumBucket],
]);
