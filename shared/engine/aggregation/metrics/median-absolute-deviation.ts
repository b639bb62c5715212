import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import type { Aggregation, Definition } from '../aggregation.js';
import { readValueOptions } from '../values/value-options.js';
import { formatterOf, leadingSchema, type ValueSchema } from '../values/value-schema.js';
import { showValue, soleMetric } from './single-value.js';
import { distributionCollector, type Weighted } from './sketches/distribution.js';
import { tDigest } from './sketches/t-digest.js';

export function parseMedianAbsoluteDeviation({ name, options }: Definition): Aggregation<Weighted, ValueSchema> {
  const values = readValueOptions(options);
  const compression = options.number('compression') ?? 1000;
  if (compression <= 0) {
    throw illegalArgument(`[compression] must be greater than 0. Found [${encodeDouble(compression)}] in [${name}]`);
  }
  const method = tDigest(compression);
  const deviation = (partials: readonly Weighted[]): number => {
    const median = method.join(partials).quantile(0.5);
    const distances = partials.map(([means, weights]): Weighted => [means.map((x) => Math.abs(x - median)), weights]);
    return method.join(distances).quantile(0.5);
  };
  return {
    collector: (context) => distributionCollector(values, method, context),
    reducer(schemas) {
      const format = formatterOf(leadingSchema(schemas), values);
      return { reduce: (partials) => showValue(deviation(partials), format) };
    },
    metric: soleMetric(deviation),
  };
}
