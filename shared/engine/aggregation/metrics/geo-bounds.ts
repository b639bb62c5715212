import type { Aggregation, Definition } from '../aggregation.js';
import type { PortableNumber } from '../portable.js';
import { Double, type Result } from '../result.js';
import { readPointOptions } from '../values/point-source.js';
import { pointCollector, type PointFigures } from './point-figures.js';

// Three spans: of latitudes, and of the longitudes in each hemisphere. Each is its least value and its greatest, negated.
const LATITUDES = 0;
const WESTERN = 2;
const EASTERN = 4;

const SPANS: PointFigures = {
  count: 6,
  initial: Infinity,
  add(slots, first, lat, lon) {
    widen(slots, first + LATITUDES, lat);
    widen(slots, first + (lon < 0 ? WESTERN : EASTERN), lon);
  },
};

export function parseGeoBounds({ options }: Definition): Aggregation<PortableNumber[], null> {
  const points = readPointOptions(options);
  const mayWrap = options.boolean('wrap_longitude') ?? true;
  return {
    collector: (context) => pointCollector(points, SPANS, context),
    reducer: () => ({ reduce: (partials) => show(partials, mayWrap) }),
  };
}

function widen(slots: Float64Array, span: number, value: number): void {
  slots[span] = Math.min(slots[span], value);
  slots[span + 1] = Math.min(slots[span + 1], -value);
}

function show(partials: readonly PortableNumber[][], mayWrap: boolean): Result {
  const least = (slot: number): number => partials.reduce((min, slots) => Math.min(min, Number(slots[slot])), Infinity);
  const [lats, west, east] = [LATITUDES, WESTERN, EASTERN].map((span) => ({ min: least(span), max: -least(span + 1) }));
  if (lats.min === Infinity) return {};
  // The box crosses the date line if that makes it narrower.
  const wraps = mayWrap && east.max - west.min > 360 - east.min + west.max && west.min < 0 && east.max >= 0;
  const [left, right] = wraps ? [east.min, west.max] : [Math.min(west.min, east.min), Math.max(west.max, east.max)];
  const corner = (lat: number, lon: number): Result => ({ lat: new Double(lat), lon: new Double(lon) });
  return { bounds: { top_left: corner(lats.max, left), bottom_right: corner(lats.min, right) } };
}
