// This side runs on coordinators, which have neither segments nor a mapping.
import { tooLarge } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Json } from '#shared/json/json.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { parseAggregations } from './parse.js';
import { encodeResult } from './result.js';
import type { ShardPartial } from './shard.js';

/** A coordinator cannot be interrupted, so its pipelines may take no more than about a second. */
const PIPELINE_STEPS_MAX = 20_000_000;

export interface ReduceOptions {
  /** Each name is led by the type of its result, as in `sterms#tags`. */
  readonly typedKeys?: boolean;
  readonly bucketsMax?: number;
}

/** Joins what one or more shards sent into the `aggregations` of the reply, as JSON. */
export function reduceAggregations(
  spec: Json | undefined,
  partials: readonly string[],
  { typedKeys = false, bucketsMax = Settings.EMPTY.get(searchSettings.bucketsMax) }: ReduceOptions = {},
): string {
  let bucketCount = 0;
  const countBuckets = (added: number): void => {
    bucketCount += added;
    if (bucketCount > bucketsMax) throw tooManyBuckets(bucketsMax, bucketCount);
  };
  let stepCount = 0;
  const spend = (steps: number): void => {
    stepCount += steps;
    if (stepCount > PIPELINE_STEPS_MAX) throw tooLarge(`the pipelines take more than [${PIPELINE_STEPS_MAX}] steps`);
  };
  const shards = partials.map((text) => JSON.parse(text) as ShardPartial);
  const schemas = shards.map(({ schema }) => schema);
  const reducer = parseAggregations(spec).reducer(schemas, { typedKeys, countBuckets, spend });
  return encodeResult({ aggregations: reducer.reduce(shards.map(({ partial }) => partial)) });
}

function tooManyBuckets(bucketsMax: number, bucketCount: number): PleiadError {
  const reason =
    `Trying to create too many buckets. Must be less than or equal to: [${bucketsMax}] but was [${bucketCount}]. ` +
    `The cluster setting [${searchSettings.bucketsMax.key}] changes the limit.`;
  return new PleiadError(400, 'too_many_buckets_exception', reason);
}
