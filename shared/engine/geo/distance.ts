import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { geoParseError } from './point.js';

/** The mean radius, which is what Elasticsearch takes. */
const EARTH_RADIUS_METRES = 6_371_008.7714;
const RADIANS_PER_DEGREE = Math.PI / 180;
export const METRES_PER_DEGREE = EARTH_RADIUS_METRES * RADIANS_PER_DEGREE;

const UNITS: [metres: number, ...names: string[]][] = [
  [0.001, 'mm', 'millimeters'],
  [0.01, 'cm', 'centimeters'],
  [0.0254, 'in', 'inch'],
  [0.3048, 'ft', 'feet'],
  [0.9144, 'yd', 'yards'],
  [1, 'm', 'meters'],
  [1000, 'km', 'kilometers'],
  [1609.344, 'mi', 'miles'],
  [1852, 'NM', 'nmi', 'nauticalmiles'],
];

export function metresPer(unit: string): number {
  const found = UNITS.find((entry) => entry.includes(unit));
  if (found === undefined) throw illegalArgument(`No distance unit match [${unit}]`);
  return found[0];
}

/** A distance such as `12km`, in metres. A bare number is in `unit`. */
export function parseDistance(distance: JsonScalar, unit = 'm'): number {
  const text = distance.toString().trim();
  let end = text.length;
  while (end > 0 && /[a-z]/i.test(text[end - 1])) end--;
  const amount = Number(text.slice(0, end) || NaN);
  if (!Number.isFinite(amount)) throw geoParseError(`failed to parse distance [${text}]`);
  return amount * metresPer(text.slice(end) || unit);
}

/** In metres, between two points in degrees. */
export type DistanceFunction = (lat1: number, lon1: number, lat2: number, lon2: number) => number;

/** Along the great circle. */
export const haversine: DistanceFunction = (lat1, lon1, lat2, lon2) => {
  const north = Math.sin(((lat2 - lat1) * RADIANS_PER_DEGREE) / 2);
  const east = Math.sin(((lon2 - lon1) * RADIANS_PER_DEGREE) / 2);
  const shrinkage = Math.cos(lat1 * RADIANS_PER_DEGREE) * Math.cos(lat2 * RADIANS_PER_DEGREE);
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(north * north + shrinkage * east * east)));
};

/** As on a flat map: quicker, and close enough over short distances away from the poles. */
export const planeDistance: DistanceFunction = (lat1, lon1, lat2, lon2) => {
  const east = (lon2 - lon1) * Math.cos(((lat1 + lat2) / 2) * RADIANS_PER_DEGREE);
  return Math.sqrt(east * east + (lat2 - lat1) ** 2) * METRES_PER_DEGREE;
};

/** By a request's `distance_type`. */
export function distanceFunction(type = 'arc'): DistanceFunction {
  if (type.toLowerCase() === 'arc') return haversine;
  if (type.toLowerCase() === 'plane') return planeDistance;
  throw illegalArgument(`No geo distance for [${type}]`);
}
