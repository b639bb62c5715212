// What the geo queries share. Each is a band of latitudes, which the column's bounds prune by, and a test of a point.
import type { Json } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { latAt, lonAt, valuesBetween } from '../../geo/point-column.js';
import { type GeoPoint, isOnEarth, normalizePoint } from '../../geo/point.js';
import { GEO_POINT } from '../../mapping/types/geo-point.js';
import { ColumnFilter, type ValueTest } from '../matchers/column-filter.js';
import { objectQuery, type QueryParser, type Scope } from '../parser.js';
import { constantQuery, NOTHING, type Query } from '../query.js';

export interface Area {
  readonly bottom: number;
  readonly top: number;
  contains(lat: number, lon: number): boolean;
}

/** Applies a request's `validation_method` to one of its points. */
export type Validation = (point: GeoPoint) => GeoPoint;

/** Reads a query's own options, and returns what makes an area of the value that is given for the field. */
type AreaReader = (options: ObjectReader, scope: Scope) => (value: Json | undefined, validate: Validation) => Area;

export function geoQuery(readOptions: AreaReader): QueryParser {
  return objectQuery((options, scope) => {
    const { context } = scope;
    const areaOf = readOptions(options, scope);
    const validate = readValidation(options, (problem) =>
      context.error(`couldn't validate latitude/ longitude values: ${problem}`),
    );
    const ignoresUnmapped = options.boolean('ignore_unmapped') ?? false;
    const name = readFieldName(options);
    const area = areaOf(options.value(name), validate);

    const field = context.field(name);
    if (field === undefined && ignoresUnmapped) return NOTHING;
    if (field === undefined) throw context.error(`failed to find geo_point field [${name}]`);
    if (field.type !== GEO_POINT) throw context.error(`field [${name}] is not a geo_point field`);
    return pointsIn(area, field.name, options.name, scope);
  });
}

/** The one key that is left once the options are read. */
export function readFieldName(options: ObjectReader): string {
  const [name, other] = options.remainingKeys();
  if (name === undefined) throw options.error('requires a field');
  if (other !== undefined) throw options.error(`doesn't support multiple fields, found [${name}] and [${other}]`);
  return name;
}

export function readValidation(options: ObjectReader, toError: (problem: string) => Error): Validation {
  const method = options.choice('validation_method', ['strict', 'coerce', 'ignore_malformed']) ?? 'strict';
  return (point) => {
    if (method !== 'strict' || isOnEarth(point)) return normalizePoint(point);
    throw toError(`illegal latitude or longitude in [${point.lat}, ${point.lon}]`);
  };
}

function pointsIn(area: Area, field: string, type: string, { boost }: Scope): Query {
  const { min, max } = valuesBetween(area.bottom, area.top);
  const test: ValueTest = (cursor, index) => area.contains(latAt(cursor, index), lonAt(cursor, index));
  return constantQuery(
    boost,
    (segment) => {
      const column = segment.column(field);
      return column && new ColumnFilter(column, min, max, test);
    },
    () => `${field}:${type}`,
  );
}
