// A pipeline reads no documents. It runs on the coordinator, over the results of other aggregations.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { ReduceContext } from '../aggregation.js';
import type { NamedResults, Result } from '../result.js';
import { type Formatter, formatterOf } from '../values/value-schema.js';
import type { BucketsPath } from './buckets-path.js';

interface Common {
  readonly paths: readonly BucketsPath[];
  /** What `typed_keys` shows, if that is not `simple_value`. */
  readonly resultType?: string;
}

/** Sums up the buckets of an aggregation beside it. */
export interface SiblingPipeline extends Common {
  readonly parent?: undefined;
  compute(siblings: NamedResults): Result;
}

/** Gives the bucket with the pipeline's result in it. */
export type Attach = (bucket: Result, result: Result) => Result;

/** Adds to, drops or reorders the buckets of the aggregation around it. */
export interface ParentPipeline extends Common {
  /** A `series` is a histogram that has its empty buckets. */
  readonly parent: 'series' | 'buckets';
  apply(buckets: readonly Result[], attach: Attach, context: ReduceContext): readonly Result[];
}

export type Pipeline = SiblingPipeline | ParentPipeline;

export interface PipelineDefinition {
  readonly name: string;
  readonly options: ObjectReader;
}

export type PipelineParser = (definition: PipelineDefinition) => Pipeline;

export function readFormat(options: ObjectReader): Formatter | undefined {
  return formatterOf({ kind: 'real', isMapped: false }, { format: options.string('format') });
}
