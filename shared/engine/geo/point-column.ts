/**
 * A point is one long in its field's column: the latitude in the high 32 bits and the longitude in the low, each
 * rounded down to a step of about a centimetre. So a block's bounds are bounds on its latitudes.
 *
 * Example: 45°N 90°W is 2^30 steps north and 2^30 steps west: `0x40000000_c0000000`.
 */
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import { fromBigInt, type Numeric } from '../numeric.js';
import type { ColumnCursor } from '../segment/columns/column-cursor.js';
import type { Leaf } from '../segment/leaf.js';
import type { GeoPoint } from './point.js';

const HALF = 2 ** 32;
const STEPS_MAX = 2 ** 31 - 1;
export const LAT_STEP = 180 / HALF;
export const LON_STEP = 360 / HALF;

export function encodePoint({ lat, lon }: GeoPoint): Numeric {
  return fromBigInt((BigInt(stepsOf(lat, LAT_STEP)) << 32n) | BigInt(stepsOf(lon, LON_STEP) >>> 0));
}

/** The point as a column gives it back. */
export function quantize({ lat, lon }: GeoPoint): GeoPoint {
  return { lat: stepsOf(lat, LAT_STEP) * LAT_STEP, lon: stepsOf(lon, LON_STEP) * LON_STEP };
}

/** The latitude of `cursor.values[index]`. */
export function latAt({ values, residuals }: ColumnCursor, index: number): number {
  const high = Math.floor(values[index] / HALF);
  const low = values[index] - high * HALF + (residuals?.[index] ?? 0);
  // Rounding to a double may have carried into the high half.
  return (low < 0 ? high - 1 : high) * LAT_STEP;
}

export function lonAt({ values, residuals }: ColumnCursor, index: number): number {
  const low = values[index] - Math.floor(values[index] / HALF) * HALF + (residuals?.[index] ?? 0);
  return (low | 0) * LON_STEP;
}

/** Column values that enclose those of all points between two latitudes. */
export function valuesBetween(bottom: number, top: number): { min: number; max: number } {
  return { min: stepsOf(bottom, LAT_STEP) * HALF, max: (stepsOf(top, LAT_STEP) + 1) * HALF };
}

/** Latitudes that enclose those of all points between two column values. */
export function latitudesBetween(min: number, max: number): { bottom: number; top: number } {
  return { bottom: (min / HALF - 1) * LAT_STEP, top: (max / HALF) * LAT_STEP };
}

/** Reads one document's points at a time, from south to north. Ascending documents are the fastest. */
export class GeoPoints {
  private first = 0;

  constructor(private readonly cursor: ColumnCursor) {}

  /** Turns to a document, numbered within the leaf, and returns how many points it has. */
  load(doc: number): number {
    this.cursor.load(doc >>> WINDOW_SHIFT);
    const { starts } = this.cursor;
    const own = doc & (WINDOW_DOCS - 1);
    this.first = starts === undefined ? own : starts[own];
    return starts === undefined ? 1 : starts[own + 1] - this.first;
  }

  lat(index: number): number {
    return latAt(this.cursor, this.first + index);
  }

  lon(index: number): number {
    return lonAt(this.cursor, this.first + index);
  }
}

/** Undefined if the leaf has no point in the field. It lives in the workspace, so only as long as its scope. */
export function geoPointsOf({ segment }: Pick<Leaf, 'segment'>, field: string): GeoPoints | undefined {
  const column = segment.column(field);
  return column && new GeoPoints(column.cursor());
}

function stepsOf(degrees: number, step: number): number {
  return Math.max(-STEPS_MAX - 1, Math.min(Math.floor(degrees / step), STEPS_MAX));
}
