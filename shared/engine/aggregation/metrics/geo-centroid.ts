import type { Aggregation, Definition } from '../aggregation.js';
import type { PortableNumber } from '../portable.js';
import { Double, type Result } from '../result.js';
import { readPointOptions } from '../values/point-source.js';
import { pointCollector, type PointFigures } from './point-figures.js';

const SUMS: PointFigures = {
  count: 3,
  initial: 0,
  add(slots, first, lat, lon) {
    slots[first]++;
    slots[first + 1] += lat;
    slots[first + 2] += lon;
  },
};

export function parseGeoCentroid({ options }: Definition): Aggregation<PortableNumber[], null> {
  const points = readPointOptions(options);
  return { collector: (context) => pointCollector(points, SUMS, context), reducer: () => ({ reduce }) };
}

function reduce(partials: readonly PortableNumber[][]): Result {
  const [count, lats, lons] = [0, 1, 2].map((i) => partials.reduce((sum, sums) => sum + Number(sums[i]), 0));
  if (count === 0) return { count };
  return { location: { lat: new Double(lats / count), lon: new Double(lons / count) }, count };
}
