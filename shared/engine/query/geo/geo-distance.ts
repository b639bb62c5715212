import { illegalArgument } from '#shared/errors/common.js';
import { distanceFunction, haversine, METRES_PER_DEGREE, parseDistance } from '../../geo/distance.js';
import { type GeoPoint, parsePoint } from '../../geo/point.js';
import { type Area, geoQuery } from './geo-query.js';

const RADIANS_PER_DEGREE = Math.PI / 180;
/** Keeps rounding from narrowing the box around a circle. */
const MARGIN_DEGREES = 1e-6;

export const geoDistance = geoQuery((options) => {
  const radius = parseDistance(options.scalar('distance') ?? options.missing('distance'), options.string('unit'));
  if (radius <= 0) throw illegalArgument('distance must be greater than zero');
  // `plane` asks for speed at the price of accuracy. As in Elasticsearch, a query is exact either way.
  distanceFunction(options.string('distance_type'));
  return (centre, validate) => circle(validate(parsePoint(centre)), radius);
});

function circle(centre: GeoPoint, radius: number): Area {
  const reach = radius / METRES_PER_DEGREE + MARGIN_DEGREES;
  const holdsPole = Math.abs(centre.lat) + reach >= 90;
  const sine = Math.sin(reach * RADIANS_PER_DEGREE) / Math.cos(centre.lat * RADIANS_PER_DEGREE);
  const lonReach = holdsPole ? 180 : Math.asin(Math.min(1, sine)) / RADIANS_PER_DEGREE;
  return {
    bottom: centre.lat - reach,
    top: centre.lat + reach,
    contains(lat, lon) {
      const apart = Math.abs(lon - centre.lon);
      return Math.min(apart, 360 - apart) <= lonReach && haversine(centre.lat, centre.lon, lat, lon) <= radius;
    },
  };
}
