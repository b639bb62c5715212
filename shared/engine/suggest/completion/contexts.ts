// A context files a completion under a category, or under the geohash of a place.
import { illegalArgument } from '#shared/errors/common.js';
import { asList, isObject, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { valuesAt } from '../../fetch/source-values.js';
import { METRES_PER_DEGREE, parseDistance } from '../../geo/distance.js';
import { GEOHASH_LENGTH_MAX, geohashCell, geohashOf } from '../../geo/geohash.js';
import { checkPoint, type GeoPoint, isCoordinates, parsePoint } from '../../geo/point.js';
import { mapperParsing } from '../../mapping/errors.js';

const PRECISION_DEFAULT = 6;

export interface ContextMapping {
  readonly name: string;
  /** A field of the document that supplies values. */
  readonly path: string | undefined;
  /** The length of its geohashes. Undefined for a category. */
  readonly precision: number | undefined;
}

export interface ContextQuery {
  readonly value: string;
  readonly isPrefix: boolean;
  readonly boost: number;
}

export function parseContextMapping(json: Json): ContextMapping {
  const reader = new ObjectReader('contexts', json, mapperParsing);
  const name = reader.string('name') ?? reader.missing('name');
  const type = reader.choice('type', ['category', 'geo']) ?? reader.missing('type');
  const precision = type === 'geo' ? precisionOf(reader.string('precision') ?? PRECISION_DEFAULT) : undefined;
  const context = { name, path: reader.string('path'), precision };
  reader.finish();
  return context;
}

/** As `GET _mapping` shows it. */
export function contextToJson({ name, path, precision }: ContextMapping): JsonObject {
  const kind = precision === undefined ? { type: 'CATEGORY' } : { type: 'GEO', precision };
  return { name, ...kind, ...(path !== undefined && { path }) };
}

/** What a document has at the context's path. That may name a multi-field, whose values are its parent's. */
export function valuesAtPath({ path, precision }: ContextMapping, document: JsonObject): Json[] {
  if (path === undefined) return [];
  const values = valuesAt(document, path, precision === undefined ? undefined : isCoordinates);
  if (values.length > 0 || !path.includes('.')) return values;
  return valuesAt(document, path.slice(0, path.lastIndexOf('.'))).filter(isScalar);
}

/** What a document's value files its completions under. */
export function contextValues({ precision }: ContextMapping, json: Json): string[] {
  const items = listOf(json, precision).filter((item) => item !== null);
  return items.map((item) => (precision === undefined ? categoryOf(item) : cellOf(item, precision)));
}

export function contextQueries({ precision }: ContextMapping, json: Json): ContextQuery[] {
  return listOf(json, precision).flatMap((item) => {
    const reader = new ObjectReader('contexts', isObject(item) ? item : { context: item });
    const boost = reader.number('boost') ?? 1;
    const wanted = precision === undefined ? [readCategory(reader)] : readCells(reader, precision);
    reader.finish();
    return wanted.map((query) => ({ ...query, boost }));
  });
}

function listOf(json: Json, precision: number | undefined): Json[] {
  return precision !== undefined && Array.isArray(json) && isCoordinates(json) ? [json] : asList(json);
}

function categoryOf(json: Json): string {
  if (!isScalar(json)) throw illegalArgument('a category context must be a string, number or boolean');
  if (String(json).includes('\0')) throw illegalArgument('a category context cannot contain [0x0]');
  return String(json);
}

function readCategory(reader: ObjectReader): Omit<ContextQuery, 'boost'> {
  const value = categoryOf(reader.value('context') ?? reader.missing('context'));
  return { value, isPrefix: reader.boolean('prefix') ?? false };
}

/** The cell of a point, and the eight around it at each precision in `neighbours`. */
function readCells(reader: ObjectReader, indexed: number): Omit<ContextQuery, 'boost'>[] {
  const point = reader.value('context') ?? { lat: reader.value('lat'), lon: reader.value('lon') };
  const length = Math.min(indexed, precisionOf(reader.string('precision') ?? GEOHASH_LENGTH_MAX));
  const cell = cellOf(point, length);
  const given = reader.strings('neighbours')?.map(precisionOf) ?? [];
  const ownNeighbours = given.length === 0 && length === indexed ? [length] : [];
  const lengths = [...given.filter((neighbours) => neighbours < length), ...ownNeighbours];
  const cells = [cell, ...lengths.flatMap((shorter) => cellsAround(cell.slice(0, shorter)))];
  return cells.map((value) => ({ value, isPrefix: true }));
}

function cellOf(json: Json, length: number): string {
  const { lat, lon }: GeoPoint = checkPoint(parsePoint(json), 'a geo context');
  return geohashOf(lat, lon, length);
}

/** The cell itself included. */
function cellsAround(geohash: string): string[] {
  const { top, bottom, left, right } = geohashCell(geohash);
  const steps = [-0.5, 0.5, 1.5];
  const lats = steps.map((step) => bottom + step * (top - bottom)).filter((lat) => Math.abs(lat) < 90);
  const lons = steps.map((step) => ((left + step * (right - left) + 540) % 360) - 180);
  return lats.flatMap((lat) => lons.map((lon) => geohashOf(lat, lon, geohash.length)));
}

/** A length of geohash, or the greatest whose cells are two thirds as wide as a distance. */
function precisionOf(given: string | number): number {
  if (/^\d+$/.test(String(given))) {
    if (Number(given) >= 1 && Number(given) <= GEOHASH_LENGTH_MAX) return Number(given);
    throw illegalArgument(`[precision] must be between 1 and ${GEOHASH_LENGTH_MAX}, but was [${given}]`);
  }
  const metres = parseDistance(given);
  for (let length = GEOHASH_LENGTH_MAX; length > 1; length--) {
    const { left, right } = geohashCell('0'.repeat(length));
    if ((right - left) * METRES_PER_DEGREE >= (2 * metres) / 3) return length;
  }
  return 1;
}
