import { showValue } from '../metrics/single-value.js';
import { readAtLeast } from '../options.js';
import { readGapPolicy, readPath, valueAt } from './buckets-path.js';
import { type ParentPipeline, type PipelineDefinition, readFormat } from './pipeline.js';

export function parseSerialDiff({ options }: PipelineDefinition): ParentPipeline {
  const [path, gaps, format] = [readPath(options), readGapPolicy(options), readFormat(options)];
  const lag = readAtLeast(options, 'lag', 1) ?? 1;
  return {
    parent: 'series',
    paths: [path],
    apply(buckets, attach) {
      const values = buckets.map((bucket) => valueAt(bucket, path.steps, gaps) ?? NaN);
      return buckets.map((bucket, i) => {
        const change = i < lag ? NaN : values[i] - values[i - lag];
        return Number.isNaN(change) ? bucket : attach(bucket, showValue(change, format));
      });
    },
  };
}
