// The forerunner of `moving_fn`, which dashboards still send.
import type { ObjectReader } from '#shared/json/object-reader.js';
import { holt, holtWinters, linearWeightedAverage, mean } from '#shared/script/library/moving-functions.js';
import { showValue } from '../metrics/single-value.js';
import { readAtLeast, readNested } from '../options.js';
import { readGapPolicy, readPath, valueAt } from './buckets-path.js';
import { type ParentPipeline, type PipelineDefinition, readFormat } from './pipeline.js';

interface Model {
  readonly valuesMin: number;
  next(values: number[]): number;
}

const MODELS: Readonly<Record<string, (settings: ObjectReader) => Model>> = {
  simple: () => ({ valuesMin: 1, next: mean }),
  linear: () => ({ valuesMin: 1, next: linearWeightedAverage }),
  ewma(settings) {
    const alpha = readShare(settings, 'alpha', 0.3);
    return { valuesMin: 1, next: (values) => holt(values, alpha, 0) };
  },
  holt(settings) {
    const [alpha, beta] = [readShare(settings, 'alpha', 0.3), readShare(settings, 'beta', 0.1)];
    return { valuesMin: 1, next: (values) => holt(values, alpha, beta) };
  },
  holt_winters(settings) {
    const shares = Object.entries({ alpha: 0.3, beta: 0.1, gamma: 0.3 }).map((share) => readShare(settings, ...share));
    const period = readAtLeast(settings, 'period', 1) ?? 1;
    const multiplies = settings.choice('type', ['add', 'mult']) === 'mult';
    return { valuesMin: 2 * period, next: (values) => holtWinters(values, shares, period, multiplies) };
  },
};

export function parseMovingAvg({ options }: PipelineDefinition): ParentPipeline {
  const [path, gaps, format] = [readPath(options), readGapPolicy(options), readFormat(options)];
  const window = readAtLeast(options, 'window', 1) ?? 5;
  const name = options.choice('model', Object.keys(MODELS)) ?? 'simple';
  const model = readNested('settings', options.object('settings') ?? {}, MODELS[name]);
  if (window < model.valuesMin) throw options.error('[window] must be at least twice as large as the [period]');
  if (options.boolean('minimize') ?? name === 'holt_winters')
    throw options.error('[minimize] is not supported: set it to false, and give the [settings]');
  if (options.integer('predict')) throw options.error('[predict] is not supported');
  return {
    parent: 'series',
    paths: [path],
    apply(buckets, attach, { spend }) {
      const earlier: number[] = [];
      return buckets.map((bucket) => {
        const value = valueAt(bucket, path.steps, gaps) ?? NaN;
        if (Number.isNaN(value)) return bucket;
        const values = earlier.slice(-window);
        earlier.push(value);
        spend(values.length);
        return values.length < model.valuesMin ? bucket : attach(bucket, showValue(model.next(values), format));
      });
    },
  };
}

function readShare(settings: ObjectReader, key: string, fallback: number): number {
  const share = settings.number(key) ?? fallback;
  if (share < 0 || share > 1) throw settings.error(`[${key}] must be between 0 and 1, and is [${share}]`);
  return share;
}
