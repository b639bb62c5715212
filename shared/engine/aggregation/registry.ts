import type { AggregationParser } from './aggregation.js';
import { parseFilter } from './buckets/fixed/filter.js';
import { parseGlobal } from './buckets/fixed/global.js';
import { parseDateHistogram } from './buckets/histogram/date-histogram.js';
import { parseHistogram } from './buckets/histogram/histogram.js';
import { parseTerms } from './buckets/terms/terms.js';
import { parseAvg } from './metrics/avg.js';
import { parseMax } from './metrics/max.js';
import { parseMin } from './metrics/min.js';
import { parseStats } from './metrics/stats.js';
import { parseSum } from './metrics/sum.js';
import { parseValueCount } from './metrics/value-count.js';

export const aggregationParsers = new Map<string, AggregationParser>([
  ['avg', parseAvg],
  ['date_histogram', parseDateHistogram],
  ['filter', parseFilter],
  ['global', parseGlobal],
  ['histogram', parseHistogram],
  ['max', parseMax],
  ['min', parseMin],
  ['stats', parseStats],
  ['sum', parseSum],
  ['terms', parseTerms],
  ['value_count', parseValueCount],
]);
