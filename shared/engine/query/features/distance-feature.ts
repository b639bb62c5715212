import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type Json } from '#shared/json/json.js';
import { parseDurationMs } from '#shared/settings/units.js';
import { haversine, METRES_PER_DEGREE, parseDistance } from '../../geo/distance.js';
import { latAt, latitudesBetween, lonAt } from '../../geo/point-column.js';
import { checkPoint, parsePoint } from '../../geo/point.js';
import type { FieldType } from '../../mapping/field-type.js';
import { GEO_POINT } from '../../mapping/types/geo-point.js';
import { residualOf } from '../../numeric.js';
import type { ColumnCursor } from '../../segment/columns/column-cursor.js';
import { objectQuery } from '../parser.js';
import { NOTHING, withBoost } from '../query.js';
import { FeatureMatcher, type ValueScoring } from './feature-matcher.js';

const NANOS_PER_MS = 1e6;

/** Distances from an origin, in the unit of `pivot`. */
interface Measure {
  readonly column: string;
  /** Where the score is half of the boost. */
  readonly pivot: number;
  of(cursor: ColumnCursor, index: number): number;
  /** No column value between two is nearer. */
  least(min: number, max: number): number;
}

export const distanceFeature = objectQuery((options, { context, boost }) => {
  const name = options.string('field') ?? options.missing('field');
  const origin = options.value('origin') ?? options.missing('origin');
  const pivotText = options.string('pivot') ?? options.missing('pivot');
  const field = context.field(name);
  if (field === undefined) return NOTHING;
  const measure =
    field.type === GEO_POINT
      ? inSpace(field, origin, pivotText)
      : inTime(field, origin, pivotText, context.shard.nowMs);
  if (!(measure.pivot > 0)) throw illegalArgument(`[pivot] must be greater than 0, got [${pivotText}]`);

  const scoreAt = (distance: number): number => boost * (measure.pivot / (measure.pivot + distance));
  const scoring: ValueScoring = {
    score: (cursor, index) => scoreAt(measure.of(cursor, index)),
    bound: (min, max) => scoreAt(measure.least(min, max)),
  };
  return {
    describe: () => withBoost(`DistanceFeatureQuery(field=${name},pivotDistance=${pivotText})`, boost),
    matcher({ segment }) {
      const column = segment.column(measure.column);
      return column && new FeatureMatcher(column, scoring);
    },
  };
});

function inSpace(field: FieldType, origin: Json, pivot: string): Measure {
  const { lat, lon } = checkPoint(parsePoint(origin), 'origin');
  return {
    column: field.name,
    pivot: parseDistance(pivot),
    of: (cursor, index) => haversine(lat, lon, latAt(cursor, index), lonAt(cursor, index)),
    least(min, max) {
      const { bottom, top } = latitudesBetween(min, max);
      return Math.max(0, bottom - lat, lat - top) * METRES_PER_DEGREE;
    },
  };
}

function inTime(field: FieldType, origin: Json, pivot: string, nowMs: number): Measure {
  const { name, numbers } = field.precise ?? field;
  if (numbers?.kind !== 'date') {
    const allowed = '[distance_feature] query can only be run on a date, date_nanos or geo_point field type!';
    throw illegalArgument(`Illegal data type of [${field.type}]! ${allowed}`);
  }
  if (!isScalar(origin)) throw illegalArgument(`[origin] must be a date for the field [${field.name}]`);
  // As in Elasticsearch, a date without a time stands for the day's end.
  const { max: time } = numbers.range({ upper: origin, includeLower: true, includeUpper: true }, { nowMs });
  const [rounded, residual] = [Number(time), residualOf(time)];
  const slack = field.precise === undefined ? 0 : NANOS_PER_MS;
  return {
    column: name,
    pivot: parseDurationMs(pivot, 'pivot') * (field.precise === undefined ? 1 : NANOS_PER_MS),
    of: ({ values, residuals }, index) => Math.abs(values[index] - rounded + ((residuals?.[index] ?? 0) - residual)),
    least: (min, max) => Math.max(0, min - rounded - slack, rounded - max - slack),
  };
}
