import type { Definition } from '../aggregation.js';
import { parseSummary, singleFigure, type SummaryAggregation } from './summary.js';

export function parseMax(definition: Definition): SummaryAggregation {
  return parseSummary(definition, singleFigure('max', 'extremes'));
}
