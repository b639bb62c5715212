import { showValue } from '../metrics/single-value.js';
import { readGapPolicy, readPath, valueAt } from './buckets-path.js';
import { type ParentPipeline, type PipelineDefinition, readFormat } from './pipeline.js';
import { numberFrom, readScript } from './pipeline-script.js';

export function parseMovingFn({ name, options }: PipelineDefinition): ParentPipeline {
  const [path, gaps, format] = [readPath(options), readGapPolicy(options), readFormat(options)];
  const window = options.integer('window') ?? options.missing('window');
  if (window <= 0) throw options.error('[window] must be a positive, non-zero integer.');
  const shift = options.integer('shift') ?? 0;
  const run = readScript(options);
  return {
    parent: 'series',
    paths: [path],
    apply(buckets, attach, { spend }) {
      const all = buckets.map((bucket) => valueAt(bucket, path.steps, gaps) ?? NaN);
      // A gap takes no place in any window.
      const present = Float64Array.from(all.filter((value) => !Number.isNaN(value)));
      let place = 0;
      return buckets.map((bucket, i) => {
        if (Number.isNaN(all[i])) return bucket;
        const end = place++ + shift;
        const values = present.subarray(Math.max(0, end - window), Math.max(0, end));
        spend(values.length);
        return attach(bucket, showValue(numberFrom(run({ values }, spend), name) ?? NaN, format));
      });
    },
  };
}
