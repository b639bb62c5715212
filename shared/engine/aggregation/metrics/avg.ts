import type { Definition } from '../aggregation.js';
import { parseSummary, singleFigure, type SummaryAggregation } from './summary.js';

export function parseAvg(definition: Definition): SummaryAggregation {
  return parseSummary(definition, singleFigure('avg', 'total'));
}
