// A cell of a grid is a long, made of two halves of at most 30 bits. Cells order as their longs do.
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { GEOHASH_ALPHABET, GEOHASH_LENGTH_MAX, geohashOf } from '../../../geo/geohash.js';
import { type GeoBox, parsePoint } from '../../../geo/point.js';
import { fromBigInt, type Numeric } from '../../../numeric.js';
import type { CollectContext } from '../../aggregation.js';
import { readNested } from '../../options.js';
import { computedReader } from '../../values/derived-reader.js';
import { type PointOptions, pointSource, readPointOptions } from '../../values/point-source.js';
import type { ValueOptions } from '../../values/value-options.js';
import type { NumberSource } from '../../values/value-source.js';

const HALF_BITS = 30n;
const HALF = 2 ** 30;
const HALF_CHARACTERS = 6;
const ZOOM_MAX = 29;

type Cell = readonly [high: number, low: number];

export interface Grid {
  readonly points: PointOptions;
  readonly values: ValueOptions;
  readonly bounds: GeoBox | undefined;
  cellOf(lat: number, lon: number): Cell;
  spell(this: void, cell: Numeric): string;
  parse(key: string): Numeric;
}

export function readGeohashGrid(options: ObjectReader): Grid {
  const length = options.integer('precision') ?? 5;
  if (length < 1 || length > GEOHASH_LENGTH_MAX) {
    throw options.error(`Invalid geohash aggregation precision of ${length}. Must be between 1 and 12.`);
  }
  const cellOfHash = (hash: string): Cell => [
    valueOf(hash.slice(0, HALF_CHARACTERS)),
    valueOf(hash.slice(HALF_CHARACTERS)),
  ];
  return {
    ...readCommon(options),
    cellOf: (lat, lon) => cellOfHash(geohashOf(lat, lon, length)),
    spell(cell) {
      const digits = BigInt(cell).toString(32).padStart(GEOHASH_LENGTH_MAX, '0').slice(0, length);
      return Array.from(digits, (digit) => GEOHASH_ALPHABET[parseInt(digit, 32)]).join('');
    },
    parse: (key) => longOf(cellOfHash(key)),
  };
}

/** The tiles of web maps: `zoom/x/y`, in Mercator's projection. */
export function readTileGrid(options: ObjectReader): Grid {
  const zoom = options.integer('precision') ?? 7;
  if (zoom < 0 || zoom > ZOOM_MAX)
    throw options.error(`Invalid geotile_grid precision of ${zoom}. Must be between 0 and 29.`);
  const tiles = 2 ** zoom;
  const tileAt = (share: number): number => Math.min(Math.max(Math.floor(share * tiles), 0), tiles - 1);
  return {
    ...readCommon(options),
    cellOf: (lat, lon) => [
      tileAt((lon + 180) / 360),
      tileAt(0.5 - Math.atanh(Math.sin((lat * Math.PI) / 180)) / (2 * Math.PI)),
    ],
    spell: (cell) => `${zoom}/${BigInt(cell) >> HALF_BITS}/${BigInt(cell) % BigInt(HALF)}`,
    parse(key) {
      const parts = /^\d+\/(\d{1,9})\/(\d{1,9})$/.exec(key);
      if (parts === null)
        throw illegalArgument(
          `Invalid geotile_grid hash string of ${key}. Must be three integers in a form "zoom/x/y".`,
        );
      return longOf([Number(parts[1]), Number(parts[2])]);
    },
  };
}

/** The cells of each document's points, as if they were a field of longs. */
export function cellSource(grid: Grid, context: CollectContext): NumberSource {
  const pointsIn = pointSource(grid.points, context);
  const reader = computedReader(context, (leaf) => {
    const read = pointsIn(leaf);
    const cells: Cell[] = [];
    const visit = (lat: number, lon: number): void => {
      if (grid.bounds === undefined || holds(grid.bounds, lat, lon)) cells.push(grid.cellOf(lat, lon));
    };
    return (block, row, out) => {
      cells.length = 0;
      read(block, row, visit);
      if (cells.length > 1) cells.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
      for (const [high, low] of cells) {
        const rounded = high * HALF + low;
        out.add(rounded, low - (rounded - high * HALF));
      }
    };
  });
  const parse: NumberSource['parse'] = (key) => grid.parse(key.toString());
  return { schema: { kind: 'integer', isMapped: true }, column: undefined, missing: undefined, reader, parse };
}

function readCommon(options: ObjectReader): Pick<Grid, 'points' | 'values' | 'bounds'> {
  const points = readPointOptions(options);
  const bounds = options.object('bounds');
  return {
    points,
    values: { reader: points.reader, field: points.field },
    bounds: bounds && readNested('bounds', bounds, readBox),
  };
}

function readBox(box: ObjectReader): GeoBox {
  const [start, end] = ['top_left', 'bottom_right'].map((corner) =>
    parsePoint(box.value(corner) ?? box.missing(corner)),
  );
  return { top: start.lat, left: start.lon, bottom: end.lat, right: end.lon };
}

function holds({ top, bottom, left, right }: GeoBox, lat: number, lon: number): boolean {
  return lat >= bottom && lat <= top && (left <= right ? lon >= left && lon <= right : lon >= left || lon <= right);
}

/** Of half a geohash, filled up with zeros. */
function valueOf(characters: string): number {
  let value = 0;
  for (let i = 0; i < HALF_CHARACTERS; i++) value = 32 * value + GEOHASH_ALPHABET.indexOf(characters[i] ?? '0');
  return value;
}

function longOf([high, low]: Cell): Numeric {
  return fromBigInt((BigInt(high) << HALF_BITS) + BigInt(low));
}
