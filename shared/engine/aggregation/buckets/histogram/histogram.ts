import { illegalArgument } from '#shared/errors/common.js';
import type { Definition } from '../../aggregation.js';
import { stepKeys, stepOf } from '../../keys/step-keys.js';
import { Double } from '../../result.js';
import { readValueOptions } from '../../values/value-options.js';
import { type AxisAggregation, parseAlong } from './axis-aggregation.js';
import type { Axis } from './axis.js';
import { checkBounds, isOpen, mapBounds, readBounds } from './bounds.js';

export function parseHistogram(definition: Definition): AxisAggregation {
  const { options } = definition;
  const values = readValueOptions(options);
  const interval = options.number('interval') ?? 0;
  if (interval <= 0) throw illegalArgument(`[interval] must be >0 for histogram aggregation [${definition.name}]`);
  const offset = options.number('offset') ?? 0;
  const extended = readBounds(options, 'extended_bounds', (bounds, end) => bounds.number(end));
  const hard = readBounds(options, 'hard_bounds', (bounds, end) => bounds.number(end));
  checkBounds(extended, hard);

  const { min = -Infinity, max = Infinity } = hard;
  const axis: Axis = {
    values,
    unmappedKind: 'real',
    keys: (source, context) => stepKeys({ interval, offset }, source, context),
    limits: () => ({
      hard,
      extended: mapBounds(extended, (end) => stepOf(end, { interval, offset })),
      // Elasticsearch leaves the offset out of this comparison.
      admits: isOpen(hard) ? undefined : (step) => step * interval >= min && step * interval <= max,
    }),
    keyOf: (value) => stepOf(value, { interval, offset }),
    valueIn: (step) => (step + 0.5) * interval + offset,
    next: (step) => step + 1,
    show: (step) => new Double(step * interval + offset),
  };
  return parseAlong(axis, definition);
}
