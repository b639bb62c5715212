import { showValue } from '../metrics/single-value.js';
import { readPath, valueAt } from './buckets-path.js';
import { type ParentPipeline, type PipelineDefinition, readFormat } from './pipeline.js';

export function parseCumulativeSum({ options }: PipelineDefinition): ParentPipeline {
  const [path, format] = [readPath(options), readFormat(options)];
  return {
    parent: 'series',
    paths: [path],
    apply(buckets, attach) {
      let sum = 0;
      return buckets.map((bucket) => {
        sum += valueAt(bucket, path.steps, 'insert_zeros') ?? 0;
        return attach(bucket, showValue(sum, format));
      });
    },
  };
}
