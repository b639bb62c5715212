import type { Definition } from '../aggregation.js';
import { Double, type Result } from '../result.js';
import type { Formatter } from '../values/value-schema.js';
import { parseSummary, type Summary, type SummaryAggregation } from './summary.js';

const FIGURES = ['count', 'min', 'max', 'avg', 'sum'] as const;

export function parseStats(definition: Definition): SummaryAggregation {
  return parseSummary(definition, {
    parts: ['total', 'extremes'],
    figureOf: (name) => FIGURES.find((figure) => figure === name),
    show: showStats,
  });
}

export function showStats({ count, min, max, avg, sum }: Summary, format: Formatter | undefined): Result {
  if (count === 0) return { count, min: null, max: null, avg: null, sum: new Double(0) };
  return {
    count,
    min: new Double(min),
    max: new Double(max),
    avg: new Double(avg),
    sum: new Double(sum),
    min_as_string: format?.(min),
    max_as_string: format?.(max),
    avg_as_string: format?.(avg),
    sum_as_string: format?.(sum),
  };
}
