// `gauss`, `exp` and `linear`: a score that falls as a field's value gets further from an origin.
import { parsingError } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseDurationMs } from '#shared/settings/units.js';
import { haversine, parseDistance } from '../../geo/distance.js';
import { latAt, lonAt } from '../../geo/point-column.js';
import { parsePoint } from '../../geo/point.js';
import type { FieldType } from '../../mapping/field-type.js';
import { GEO_POINT } from '../../mapping/types/geo-point.js';
import { decayCurve, type DecayShape } from '../../script/decay-curves.js';
import type { ColumnCursor } from '../../segment/columns/column-cursor.js';
import { DocumentValues } from '../../segment/columns/document-values.js';
import type { ScoreFunctionParser } from './score-function.js';

/** In the field's own unit: metres, milliseconds or none. */
interface Measure {
  readonly scale: number;
  readonly offset: number;
  distance(cursor: ColumnCursor, index: number): number;
}

const COMBINERS: Readonly<Record<string, (a: number, b: number) => number>> = {
  min: Math.min,
  max: Math.max,
  sum: (a, b) => a + b,
  avg: (a, b) => a + b,
};

export const decay: ScoreFunctionParser = (type, body, { mapping, nowMs }) => {
  const outer = new ObjectReader(type, body);
  const mode = outer.choice('multi_value_mode', Object.keys(COMBINERS)) ?? 'min';
  const [name = outer.missing('a field')] = outer.remainingKeys();
  const options = new ObjectReader(type, outer.value(name) as Json);
  outer.finish();
  const field = mapping.field(name);
  if (field === undefined) throw parsingError(`unknown field [${name}]`);
  const { scale, offset, distance } = readMeasure(field, options, nowMs);
  const curve = decayCurve(type as DecayShape, scale, offset, options.number('decay') ?? 0.5);
  options.finish();
  const combine = COMBINERS[mode];

  return {
    description: `Function for field ${name}: ${type} decay with scale ${scale} and offset ${offset}`,
    forLeaf({ segment }) {
      const values = new DocumentValues(segment.column(field.name)?.cursor());
      const beyondOffset = (index: number): number =>
        Math.max(0, distance(values.cursor as ColumnCursor, values.first + index) - offset);
      return (doc) => {
        const count = values.load(doc);
        if (count === 0) return 1;
        let combined = beyondOffset(0);
        for (let i = 1; i < count; i++) combined = combine(combined, beyondOffset(i));
        return curve(mode === 'avg' ? combined / count : combined);
      };
    },
  };
};

function readMeasure({ name, type, numbers, hasColumn }: FieldType, options: ObjectReader, nowMs: number): Measure {
  const scale = options.string('scale') ?? options.missing('scale');
  const offset = options.string('offset') ?? '0';
  if (hasColumn && type === GEO_POINT) {
    const { lat, lon } = parsePoint(options.value('origin') ?? options.missing('origin'));
    const distance: Measure['distance'] = (cursor, i) => haversine(lat, lon, latAt(cursor, i), lonAt(cursor, i));
    return { scale: parseDistance(scale), offset: parseDistance(offset), distance };
  }
  if (!hasColumn || numbers === undefined || numbers.kind === 'boolean') {
    throw parsingError(`field [${name}] is of type [${type}], but only numeric types are supported.`);
  }
  const from =
    (origin: number): Measure['distance'] =>
    ({ values }, i) =>
      Math.abs(values[i] - origin);
  if (numbers.kind === 'date') {
    const origin = options.scalar('origin') ?? 'now';
    const { min } = numbers.range({ lower: origin, includeLower: true, includeUpper: true }, { nowMs });
    return {
      scale: parseDurationMs(scale, 'scale'),
      offset: parseDurationMs(offset, 'offset'),
      distance: from(Number(min)),
    };
  }
  const origin = options.number('origin') ?? options.missing('origin');
  return { scale: options.number('scale') ?? 0, offset: options.number('offset') ?? 0, distance: from(origin) };
}
