import { cannotExecute } from '../errors.js';
import { readGapPolicy, valueAt } from './buckets-path.js';
import type { ParentPipeline, PipelineDefinition } from './pipeline.js';
import { readScript, readVariables } from './pipeline-script.js';

export function parseBucketSelector({ name, options }: PipelineDefinition): ParentPipeline {
  const [variables, gaps] = [readVariables(options), readGapPolicy(options)];
  const run = readScript(options);
  return {
    parent: 'buckets',
    paths: [...variables.values()],
    apply: (buckets, _attach, { spend }) =>
      buckets.filter((bucket) => {
        const params = Array.from(variables, ([key, { steps }]) => [key, valueAt(bucket, steps, gaps)] as const);
        const keeps = run({ params: Object.fromEntries(params) }, spend);
        if (typeof keeps === 'boolean') return keeps;
        throw cannotExecute(`the script of [${name}] must return a boolean`);
      }),
  };
}
