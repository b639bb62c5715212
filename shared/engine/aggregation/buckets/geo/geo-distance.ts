import { distanceFunction, metresPer } from '../../../geo/distance.js';
import { parsePoint } from '../../../geo/point.js';
import type { Definition } from '../../aggregation.js';
import { computedReader } from '../../values/derived-reader.js';
import { pointSource, readPointOptions } from '../../values/point-source.js';
import { parseRanges, type RangeAggregation, type RangeKind, readRanges } from '../range/range-aggregation.js';
import { showSpans } from '../range/range.js';

export function parseGeoDistance(definition: Definition): RangeAggregation<null> {
  const { options } = definition;
  const points = readPointOptions(options);
  const origin = parsePoint(options.value('origin') ?? options.missing('origin'));
  const unitMetres = metresPer(options.string('unit') ?? 'm');
  const distance = distanceFunction(options.string('distance_type'));
  const spans = readRanges(options, (range) => ({
    key: range.string('key'),
    from: range.number('from') ?? 0,
    to: range.number('to') ?? Infinity,
  }));
  const keys = spans.map(({ key }) => key);
  const kind: RangeKind<null> = {
    bind(context) {
      const pointsIn = pointSource(points, context);
      const reader = computedReader(context, (leaf) => {
        const read = pointsIn(leaf);
        return (block, row, out) =>
          read(block, row, (lat, lon) => out.add(distance(origin.lat, origin.lon, lat, lon) / unitMetres));
      });
      return { schema: null, reader, spans };
    },
    show: () => showSpans(spans, keys, undefined, 0),
  };
  return parseRanges(kind, definition);
}
