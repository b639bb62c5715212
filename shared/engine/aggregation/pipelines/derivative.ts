import { parseDurationMs } from '#shared/settings/units.js';
import { UNIT_MS } from '#shared/time/calendar.js';
import { calendarUnitOf } from '#shared/time/rounding.js';
import { showValue } from '../metrics/single-value.js';
import type { Result } from '../result.js';
import { keyParts } from './bucket-list.js';
import { readGapPolicy, readPath, valueAt } from './buckets-path.js';
import { type ParentPipeline, type PipelineDefinition, readFormat } from './pipeline.js';

export function parseDerivative({ options }: PipelineDefinition): ParentPipeline {
  const [path, gaps, format] = [readPath(options), readGapPolicy(options), readFormat(options)];
  const unit = options.string('unit');
  const unitMs = unit === undefined ? undefined : lengthOf(unit);
  const show = (change: number, distance: number): Result => {
    if (unitMs === undefined) return showValue(change, format);
    const { value, value_as_string: spelled } = showValue(change / (distance / unitMs), format);
    return { ...showValue(change, format), normalized_value: value, normalized_value_as_string: spelled };
  };
  return {
    parent: 'series',
    resultType: 'derivative',
    paths: [path],
    apply(buckets, attach) {
      const values = buckets.map((bucket) => valueAt(bucket, path.steps, gaps));
      const keys = buckets.map((bucket) => Number(keyParts(bucket)[0]));
      return buckets.map((bucket, i) => {
        const [before, value] = [values[i - 1], values[i]];
        if (before === undefined || value === undefined) return bucket;
        return attach(bucket, show(value - before, keys[i] - keys[i - 1]));
      });
    },
  };
}

function lengthOf(text: string): number {
  const unit = calendarUnitOf(text);
  return unit === undefined ? parseDurationMs(text, 'derivative.unit') : UNIT_MS[unit];
}
