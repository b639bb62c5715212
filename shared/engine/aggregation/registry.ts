import type { AggregationParser } from './aggregation.js';
import { parseComposite } from './buckets/composite/composite.js';
import { parseAdjacencyMatrix } from './buckets/fixed/adjacency-matrix.js';
import { parseFilter } from './buckets/fixed/filter.js';
import { parseFiltersAggregation } from './buckets/fixed/filters.js';
import { parseGlobal } from './buckets/fixed/global.js';
import { parseMissing } from './buckets/fixed/missing.js';
import { parseDiversifiedSampler, parseSampler } from './buckets/fixed/sampler.js';
import { parseGeoDistance } from './buckets/geo/geo-distance.js';
import { parseGeohashGrid, parseGeotileGrid } from './buckets/geo/geo-grid.js';
import { parseAutoDateHistogram } from './buckets/histogram/auto-date-histogram.js';
import { parseDateHistogram } from './buckets/histogram/date-histogram.js';
import { parseHistogram } from './buckets/histogram/histogram.js';
import { parseVariableWidthHistogram } from './buckets/histogram/variable-width-histogram.js';
import { parseIpRange } from './buckets/range/ip-range.js';
import { parseDateRange, parseRange } from './buckets/range/range.js';
import { parseChildren, parseParent } from './buckets/relations/join.js';
import { parseNested } from './buckets/relations/nested.js';
import { parseReverseNested } from './buckets/relations/reverse-nested.js';
import { parseMultiTerms } from './buckets/terms/multi-terms.js';
import { parseRareTerms } from './buckets/terms/rare-terms.js';
import { parseSignificantTerms } from './buckets/terms/significant-terms.js';
import { parseSignificantText } from './buckets/terms/significant-text.js';
import { parseTerms } from './buckets/terms/terms.js';
import { parseAvg } from './metrics/avg.js';
import { parseCardinality } from './metrics/cardinality.js';
import { parseExtendedStats } from './metrics/extended-stats.js';
import { parseGeoBounds } from './metrics/geo-bounds.js';
import { parseGeoCentroid } from './metrics/geo-centroid.js';
import { parseMax } from './metrics/max.js';
import { parseMedianAbsoluteDeviation } from './metrics/median-absolute-deviation.js';
import { parseMin } from './metrics/min.js';
import { parsePercentileRanks, parsePercentiles } from './metrics/percentiles.js';
import { parseScriptedMetric } from './metrics/scripted-metric.js';
import { parseStats } from './metrics/stats.js';
import { parseSum } from './metrics/sum.js';
import { parseValueCount } from './metrics/value-count.js';
import { parseWeightedAvg } from './metrics/weighted-avg.js';
import { parseTopHits } from './top-hits/top-hits.js';

export const aggregationParsers = new Map<string, AggregationParser>([
  ['adjacency_matrix', parseAdjacencyMatrix],
  ['auto_date_histogram', parseAutoDateHistogram],
  ['avg', parseAvg],
  ['cardinality', parseCardinality],
  ['children', parseChildren],
  ['composite', parseComposite],
  ['date_histogram', parseDateHistogram],
  ['date_range', parseDateRange],
  ['diversified_sampler', parseDiversifiedSampler],
  ['extended_stats', parseExtendedStats],
  ['filter', parseFilter],
  ['filters', parseFiltersAggregation],
  ['geo_bounds', parseGeoBounds],
  ['geo_centroid', parseGeoCentroid],
  ['geo_distance', parseGeoDistance],
  ['geohash_grid', parseGeohashGrid],
  ['geotile_grid', parseGeotileGrid],
  ['global', parseGlobal],
  ['histogram', parseHistogram],
  ['ip_range', parseIpRange],
  ['max', parseMax],
  ['median_absolute_deviation', parseMedianAbsoluteDeviation],
  ['min', parseMin],
  ['missing', parseMissing],
  ['multi_terms', parseMultiTerms],
  ['nested', parseNested],
  ['parent', parseParent],
  ['percentile_ranks', parsePercentileRanks],
  ['percentiles', parsePercentiles],
  ['range', parseRange],
  ['rare_terms', parseRareTerms],
  ['reverse_nested', parseReverseNested],
  ['sampler', parseSampler],
  ['scripted_metric', parseScriptedMetric],
  ['significant_terms', parseSignificantTerms],
  ['significant_text', parseSignificantText],
  ['stats', parseStats],
  ['sum', parseSum],
  ['terms', parseTerms],
  ['top_hits', parseTopHits],
  ['value_count', parseValueCount],
  ['variable_width_histogram', parseVariableWidthHistogram],
  ['weighted_avg', parseWeightedAvg],
]);
