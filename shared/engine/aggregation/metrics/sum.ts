import type { Definition } from '../aggregation.js';
import { parseSummary, singleFigure, type SummaryAggregation } from './summary.js';

export function parseSum(definition: Definition): SummaryAggregation {
  return parseSummary(definition, singleFigure('sum', 'total'));
}
