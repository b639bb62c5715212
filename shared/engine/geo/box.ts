import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { geohashCell } from './geohash.js';
import { type GeoBox, geoParseError, parsePoint } from './point.js';

const WKT_BOX = /^\s*bbox\s*\(([^()]*)\)\s*$/i;
const GEOHASH = /^[0-9a-z]+$/;

/** Reads two opposite corners, the four sides, or `wkt`. The box may lie out of range. */
export function parseBox(json: Json | undefined): GeoBox {
  const reader = new ObjectReader('bounding box', json, geoParseError);
  const wkt = reader.string('wkt');
  const box = wkt === undefined ? fromSides(reader) : fromWkt(wkt);
  reader.finish();
  if (box.top < box.bottom) throw illegalArgument(`top is below bottom corner: ${box.top} vs. ${box.bottom}`);
  return box;
}

export function boxContains({ top, bottom, left, right }: GeoBox, lat: number, lon: number): boolean {
  if (lat < bottom || lat > top) return false;
  return left <= right ? lon >= left && lon <= right : lon >= left || lon <= right;
}

function fromSides(reader: ObjectReader): GeoBox {
  const [topLeft, topRight, bottomLeft, bottomRight] = ['top_left', 'top_right', 'bottom_left', 'bottom_right'].map(
    (key) => cornerOf(reader.value(key)),
  );
  const side = (key: keyof GeoBox, corner: GeoBox | undefined): number =>
    reader.number(key) ?? corner?.[key] ?? reader.missing(key);
  return {
    top: side('top', topLeft ?? topRight),
    bottom: side('bottom', bottomRight ?? bottomLeft),
    left: side('left', topLeft ?? bottomLeft),
    right: side('right', bottomRight ?? topRight),
  };
}

/** A geohash stands for its whole cell, of which the box takes the outer corner. */
function cornerOf(json: Json | undefined): GeoBox | undefined {
  if (json === undefined) return undefined;
  const text = isObject(json) ? json.geohash : json;
  if (typeof text === 'string' && GEOHASH.test(text)) return geohashCell(text);
  const { lat, lon } = parsePoint(json);
  return { top: lat, bottom: lat, left: lon, right: lon };
}

function fromWkt(wkt: string): GeoBox {
  const sides = WKT_BOX.exec(wkt)?.[1].split(',') ?? [];
  const [left, right, top, bottom] = sides.map((side) => Number(side.trim() || NaN));
  if (sides.length === 4 && Number.isFinite(left + right + top + bottom)) return { left, right, top, bottom };
  throw geoParseError(`failed to parse WKT bounding box [${wkt}]: expected [BBOX (left, right, top, bottom)]`);
}
