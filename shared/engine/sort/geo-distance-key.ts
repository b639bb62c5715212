import { illegalArgument, parsingError } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { distanceFunction, METRES_PER_DEGREE, metresPer } from '../geo/distance.js';
import { geoPointsOf, latitudesBetween } from '../geo/point-column.js';
import { type GeoPoint, geoParseError, isCoordinates, parsePoint } from '../geo/point.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import { GEO_POINT } from '../mapping/types/geo-point.js';
import type { Numeric } from '../numeric.js';
import type { SearchableShard } from '../query/context.js';
import { readFieldName, readValidation } from '../query/geo/geo-query.js';
import type { SortSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import { combineValues } from './computed-key.js';
import { readNestedSort } from './nested-spec.js';
import { NumberKey } from './number-key.js';
import { readReal } from './plain-keys.js';
import type { LeafKey } from './sort-key.js';

export const GEO_DISTANCE = '_geo_distance';

/** Each is measured against every point of every match. */
const ORIGINS_MAX = 1024;
/** Keeps rounding from lifting a bound above a distance. */
const MARGIN_METRES = 0.001;

export interface GeoSort {
  readonly field: string;
  readonly origins: readonly GeoPoint[];
  readonly unitMetres: number;
  readonly distanceType: string | undefined;
  readonly ignoresUnmapped: boolean;
}

export function parseGeoSort(options: Json): SortSpec {
  const reader = new ObjectReader(GEO_DISTANCE, options);
  const descending = reader.choice('order', ['asc', 'desc']) === 'desc';
  const mode = reader.choice('mode', ['min', 'max', 'sum', 'avg', 'median']) ?? (descending ? 'max' : 'min');
  if (mode === 'sum') throw illegalArgument("sort_mode [sum] isn't supported for sorting by geo distance");
  const nested = readNestedSort(reader);
  const unitMetres = metresPer(reader.string('unit') ?? 'm');
  const distanceType = reader.string('distance_type');
  const ignoresUnmapped = reader.boolean('ignore_unmapped') ?? false;
  const validate = readValidation(reader, geoParseError);

  const field = readFieldName(reader);
  const given = reader.list(field);
  const origins = (isCoordinates(given) ? [given] : given).map((point) => validate(parsePoint(point)));
  if (origins.length === 0 || origins.length > ORIGINS_MAX) {
    throw parsingError(`[${GEO_DISTANCE}] takes from 1 to ${ORIGINS_MAX} points`);
  }
  const geo = { field, origins, unitMetres, distanceType, ignoresUnmapped };
  return {
    field: GEO_DISTANCE,
    descending,
    missing: descending ? '_first' : '_last',
    mode,
    unmappedType: undefined,
    geo,
    nested,
  };
}

/** A document without a point is infinitely far away. */
export class GeoDistanceKey extends NumberKey {
  private readonly column: string | undefined;

  constructor(
    spec: SortSpec,
    private readonly geo: GeoSort,
    shard: SearchableShard,
  ) {
    super(geo.field, spec, { precision: 'double', missing: Infinity, read: readReal, show: undefined });
    const field = shard.mapping.field(geo.field);
    if (field === undefined && !geo.ignoresUnmapped) {
      throw illegalArgument(`failed to find mapper for [${geo.field}] for geo distance based sort`);
    }
    if (field !== undefined && !(field.type === GEO_POINT && field.hasColumn)) {
      throw illegalArgument(`unable to sort by distance on [${geo.field}]: it is no geo_point with doc values`);
    }
    this.column = field?.name;
  }

  override forLeaf(leaf: Leaf): LeafKey<Numeric> {
    const { sign, spec, geo } = this;
    const measure = distanceFunction(geo.distanceType);
    const points = this.column === undefined ? undefined : geoPointsOf(leaf, this.column);
    let base = 0;
    const value = (doc: number): number => {
      const count = points?.load(base + doc) ?? 0;
      if (points === undefined || count === 0) return Infinity;
      const distances: number[] = [];
      for (let i = 0; i < count; i++) {
        for (const { lat, lon } of geo.origins) distances.push(measure(lat, lon, points.lat(i), points.lon(i)));
      }
      if (distances.length > 1) distances.sort((a, b) => a - b);
      return Number(combineValues(distances, spec.mode, 'double')) / geo.unitMetres;
    };
    return {
      bestRank: (window) => (sign > 0 ? this.leastDistance(leaf, window) : -Infinity),
      load: (window) => (base = window * WINDOW_DOCS),
      rank: (doc) => sign * value(doc),
      value,
      rankOf: (distance) => sign * Number(distance),
    };
  }

  private leastDistance({ segment }: Leaf, window: number): number {
    const column = this.column === undefined ? undefined : segment.column(this.column);
    if (column === undefined || column.valueCountIn(window) === 0) return Infinity;
    const { bottom, top } = latitudesBetween(column.minIn(window), column.maxIn(window));
    const degrees = Math.min(...this.geo.origins.map(({ lat }) => Math.max(bottom - lat, lat - top)));
    return (degrees * METRES_PER_DEGREE - MARGIN_METRES) / this.geo.unitMetres;
  }
}
