import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isExactNumber, isObject, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { geohashCell } from './geohash.js';

/** In degrees. */
export interface GeoPoint {
  readonly lat: number;
  readonly lon: number;
}

export interface GeoBox {
  readonly top: number;
  readonly bottom: number;
  /** East of `right` if the box crosses the date line. */
  readonly left: number;
  readonly right: number;
}

const WKT_POINT = /^\s*point\s*\(([^()]*)\)\s*$/i;

export function geoParseError(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}

/**
 * Reads `{lat, lon}`, `[lon, lat]`, `"lat,lon"`, `"POINT (lon lat)"`, a GeoJSON point, or a geohash, which stands for
 * its cell's south-west corner. A third coordinate is dropped. The point may lie out of range: see `checkPoint`.
 */
export function parsePoint(json: Json | undefined, allowsAltitude = true): GeoPoint {
  if (isObject(json)) return fromObject(json, allowsAltitude);
  if (Array.isArray(json)) {
    if (!json.every(isNumber)) throw geoParseError('numeric value expected');
    return fromCoordinates(json, allowsAltitude);
  }
  if (typeof json !== 'string') throw geoParseError('geo_point expected');
  const wkt = WKT_POINT.exec(json);
  if (wkt !== null) return fromCoordinates(wkt[1].trim().split(/\s+/), allowsAltitude);
  if (!json.includes(',')) return fromGeohash(json);
  const [lat, lon, ...rest] = json.split(',');
  return fromCoordinates([lon, lat, ...rest], allowsAltitude);
}

/** Whether an array is `[lon, lat]`, and not a list of points. */
export function isCoordinates(array: readonly Json[]): boolean {
  return isNumber(array[0]);
}

export function isOnEarth({ lat, lon }: GeoPoint): boolean {
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180;
}

export function checkPoint(point: GeoPoint, where: string): GeoPoint {
  if (Math.abs(point.lat) > 90) throw illegalArgument(`illegal latitude value [${point.lat}] for ${where}`);
  if (Math.abs(point.lon) > 180) throw illegalArgument(`illegal longitude value [${point.lon}] for ${where}`);
  return point;
}

/** Brings a point into range. Going over a pole leads to the far side of the earth. */
export function normalizePoint(point: GeoPoint): GeoPoint {
  if (isOnEarth(point)) return point;
  const lat = wrapDegrees(point.lat);
  if (Math.abs(lat) <= 90) return { lat, lon: wrapDegrees(point.lon) };
  return { lat: Math.sign(lat) * 180 - lat, lon: wrapDegrees(point.lon + 180) };
}

/** Into (-180, 180]. */
function wrapDegrees(degrees: number): number {
  return degrees - 360 * Math.ceil((degrees - 180) / 360);
}

function fromObject(object: JsonObject, allowsAltitude: boolean): GeoPoint {
  const keys = Object.keys(object).sort().join();
  if (keys === 'geohash') return fromGeohash(String(object.geohash));
  if (keys === 'coordinates,type' && String(object.type).toLowerCase() === 'point' && Array.isArray(object.coordinates))
    return parsePoint(object.coordinates, allowsAltitude);
  if (Object.keys(object).some((key) => key !== 'lat' && key !== 'lon')) {
    throw geoParseError('field must be either [lat], [lon] or [geohash]');
  }
  if (object.lat === undefined) throw geoParseError('field [lat] missing');
  if (object.lon === undefined) throw geoParseError('field [lon] missing');
  return { lat: degreesOf(object.lat, 'latitude'), lon: degreesOf(object.lon, 'longitude') };
}

function fromCoordinates(coordinates: readonly Json[], allowsAltitude: boolean): GeoPoint {
  const [lon, lat, altitude] = coordinates;
  if (coordinates.length > 3) throw geoParseError('[geo_point] field type does not accept > 3 dimensions');
  if (altitude !== undefined && !allowsAltitude) {
    const found = `found Z value [${degreesOf(altitude, 'altitude')}]`;
    throw geoParseError(`Exception parsing coordinates: ${found} but [ignore_z_value] parameter is [false]`);
  }
  return { lat: degreesOf(lat, 'latitude'), lon: degreesOf(lon, 'longitude') };
}

function fromGeohash(geohash: string): GeoPoint {
  const { bottom, left } = geohashCell(geohash);
  return { lat: bottom, lon: left };
}

function degreesOf(json: Json | undefined, what: string): number {
  const degrees = typeof json === 'number' ? json : isScalar(json) ? Number(json.toString().trim() || NaN) : NaN;
  if (Number.isFinite(degrees)) return degrees;
  throw geoParseError(`${what} must be a number`);
}

function isNumber(json: Json | undefined): boolean {
  return typeof json === 'number' || isExactNumber(json);
}
