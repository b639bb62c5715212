import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { quantize } from '../../geo/point-column.js';
import { type GeoPoint, parsePoint } from '../../geo/point.js';
import { type Area, geoQuery } from './geo-query.js';

/** Each candidate is held against every edge. */
const CORNERS_MAX = 10_000;

export const geoPolygon = geoQuery(() => (json, validate) => {
  const reader = new ObjectReader('geo_polygon', json);
  const corners = reader.list('points').map((point) => validate(parsePoint(point)));
  reader.finish();
  const [first, last] = [corners.at(0), corners.at(-1)];
  if (corners.length > 1 && first?.lat === last?.lat && first?.lon === last?.lon) corners.pop();
  if (corners.length < 3) throw illegalArgument('too few points defined for geo_polygon query');
  if (corners.length > CORNERS_MAX) throw illegalArgument(`a geo_polygon query takes at most [${CORNERS_MAX}] points`);
  // Rounded as documents are, a corner holds the document that lies on it.
  return polygon(corners.map(quantize));
});

function polygon(corners: readonly GeoPoint[]): Area {
  const [lats, lons] = [corners.map(({ lat }) => lat), corners.map(({ lon }) => lon)];
  const [left, right] = [Math.min(...lons), Math.max(...lons)];
  return {
    bottom: Math.min(...lats),
    top: Math.max(...lats),
    contains: (lat, lon) => lon >= left && lon <= right && encloses(corners, lat, lon),
  };
}

/** A point is inside if it lies on an edge, or if a ray from it to the east crosses an odd number of them. */
function encloses(corners: readonly GeoPoint[], lat: number, lon: number): boolean {
  let isInside = false;
  let from = corners[corners.length - 1];
  for (const to of corners) {
    const turn = (to.lon - from.lon) * (lat - from.lat) - (lon - from.lon) * (to.lat - from.lat);
    if (turn === 0 && (lon - from.lon) * (lon - to.lon) <= 0 && (lat - from.lat) * (lat - to.lat) <= 0) return true;
    if (from.lat > lat !== to.lat > lat && turn > 0 === to.lat > from.lat) isInside = !isInside;
    from = to;
  }
  return isInside;
}
