import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { geoPointsOf, type GeoPoints } from '../../geo/point-column.js';
import { type GeoPoint, parsePoint } from '../../geo/point.js';
import { WINDOW_SHIFT } from '../../kernels/window.js';
import { GEO_POINT } from '../../mapping/types/geo-point.js';
import type { Leaf } from '../../segment/leaf.js';
import type { CollectContext, DocBlock } from '../aggregation.js';

export interface PointOptions {
  /** The aggregation's type, for errors. */
  readonly reader: string;
  readonly field: string;
  readonly missing: GeoPoint | undefined;
}

/** Calls `visit` with each point of the document in one row of a block. */
export type PointReader = (block: DocBlock, row: number, visit: (lat: number, lon: number) => void) => void;

export function readPointOptions(options: ObjectReader): PointOptions {
  if (options.value('script') !== undefined) throw options.error('[script] is not supported');
  const missing = options.value('missing');
  const field = options.string('field') ?? options.missing('field');
  return { reader: options.name, field, missing: missing === undefined ? undefined : parsePoint(missing) };
}

export function pointSource(
  { reader, field: name, missing }: PointOptions,
  { shard }: CollectContext,
): (leaf: Leaf) => PointReader {
  const field = shard.mapping.field(name);
  if (field !== undefined && field.type !== GEO_POINT) {
    throw illegalArgument(`Field [${name}] of type [${field.type}] is not supported for aggregation [${reader}]`);
  }
  if (field?.hasColumn === false) throw illegalArgument(`Can't load fielddata on [${name}]: it has no doc values`);
  return (leaf) => {
    const points: GeoPoints | undefined = field && geoPointsOf(leaf, field.name);
    return ({ window, docs }, row, visit) => {
      const count = points?.load((window << WINDOW_SHIFT) + docs[row]) ?? 0;
      for (let i = 0; i < count; i++) visit(points!.lat(i), points!.lon(i));
      if (count === 0 && missing !== undefined) visit(missing.lat, missing.lon);
    };
  };
}
