import type { JsonScalar } from '#shared/json/json.js';
import type { Definition } from '../../aggregation.js';
import { checkTime, PeriodKeys } from '../../keys/period-keys.js';
import { readValueOptions } from '../../values/value-options.js';
import type { NumberSource } from '../../values/value-source.js';
import { type AxisAggregation, parseAlong } from './axis-aggregation.js';
import type { Axis, AxisLimits } from './axis.js';
import { type Bounds, checkBounds, isOpen, mapBounds, readBounds } from './bounds.js';
import { readOffsetMs, readRounding, readTimeZone } from './date-interval.js';

export function parseDateHistogram(definition: Definition): AxisAggregation {
  const { options } = definition;
  const values = { ...readValueOptions(options), timeZone: readTimeZone(options) };
  const offsetMs = readOffsetMs(options);
  const rounding = readRounding(options, values.timeZone, offsetMs);
  const extendedDates = readBounds(options, 'extended_bounds', (bounds, end) => bounds.scalar(end));
  const hardDates = readBounds(options, 'hard_bounds', (bounds, end) => bounds.scalar(end));

  /** Elasticsearch rounds a bound before it adds the offset. */
  const keyOfBound = (timeMs: number): number => rounding.round(timeMs + offsetMs);
  const limits = (source: NumberSource): AxisLimits => {
    const [extended, hard] = [timesOf(extendedDates, source), timesOf(hardDates, source)];
    checkBounds(extended, hard);
    const { min = -Infinity, max = Infinity } = mapBounds(hard, (timeMs) => keyOfBound(timeMs) - offsetMs);
    return {
      hard,
      extended: mapBounds(extended, keyOfBound),
      admits: isOpen(hard) ? undefined : (key) => key >= min && key < max,
    };
  };
  const axis: Axis = {
    values,
    unmappedKind: 'date',
    keys: (_source, { memory }) => new PeriodKeys(rounding, memory),
    limits,
    keyOf: (timeMs) => rounding.round(checkTime(timeMs)),
    valueIn: (key) => key,
    next: (key) => rounding.next(key),
    show: (key) => key,
  };
  return parseAlong(axis, definition);
}

function timesOf(dates: Bounds<JsonScalar>, source: NumberSource): Bounds {
  return mapBounds(dates, (date) => checkTime(Math.trunc(Number(source.parse(date)))));
}
