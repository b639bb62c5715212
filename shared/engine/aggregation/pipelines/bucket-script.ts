import { showValue } from '../metrics/single-value.js';
import { readGapPolicy, valueAt } from './buckets-path.js';
import { type ParentPipeline, type PipelineDefinition, readFormat } from './pipeline.js';
import { numberFrom, readScript, readVariables } from './pipeline-script.js';

export function parseBucketScript({ name, options }: PipelineDefinition): ParentPipeline {
  const [variables, gaps, format] = [readVariables(options), readGapPolicy(options), readFormat(options)];
  const run = readScript(options);
  return {
    parent: 'buckets',
    paths: [...variables.values()],
    apply: (buckets, attach, { spend }) =>
      buckets.map((bucket) => {
        const params = Array.from(variables, ([key, { steps }]) => [key, valueAt(bucket, steps, gaps)] as const);
        if (gaps !== 'insert_zeros' && params.some(([, value]) => Number.isNaN(value ?? NaN))) return bucket;
        const value = numberFrom(run({ params: Object.fromEntries(params) }, spend), name);
        return value === undefined ? bucket : attach(bucket, showValue(value, format));
      }),
  };
}
