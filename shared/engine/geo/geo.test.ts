import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MemoryIndex } from '../testing/memory-index.js';
import { scoreExhaustively, search } from '../testing/search.js';
import { haversine, parseDistance } from './distance.js';
import { geohashCell, geohashOf } from './geohash.js';
import { geoPointsOf, quantize } from './point-column.js';
import { normalizePoint, parsePoint } from './point.js';

const MAPPING = { properties: { at: { type: 'geo_point' } } };
const degrees = (limit) => fc.double({ min: -limit, max: limit, noNaN: true });
const spread = (limit) => fc.noBias(fc.integer({ min: -limit * 1e6, max: limit * 1e6 })).map((n) => n / 1e6);
const anyPoint = fc.record({ lat: spread(90), lon: spread(180) });
const docsOf = (index, query) =>
  scoreExhaustively(index, query)
    .map(({ doc }) => doc)
    .sort((a, b) => a - b);

describe('a point', () => {
  it.each([
    [{ lat: '41.5', lon: -71 }],
    [[-71, 41.5, 12]],
    [' 41.5, -71 '],
    ['POINT (-71 41.5)'],
    [{ type: 'Point', coordinates: [-71, 41.5] }],
  ])('is read from %j', (json) => expect(parsePoint(json)).toEqual({ lat: 41.5, lon: -71 }));

  it.each([
    [{ lat: 1 }, 'field [lon] missing'],
    ['1,', 'longitude must be a number'],
    [[1, 2, 3, 4], '> 3 dimensions'],
    ['paris', 'unsupported symbol [a]'],
    [7, 'geo_point expected'],
  ])('is not read from %j', (json, reason) => expect(() => parsePoint(json)).toThrow(reason));

  it('wraps over a pole to the far side', () => {
    expect(normalizePoint({ lat: 100, lon: 10 })).toEqual({ lat: 80, lon: -170 });
  });

  it('has a geohash whose cell holds it', () => {
    expect(geohashOf(57.64911, 10.40744, 11)).toBe('u4pruydqqvj');
    expect(geohashCell('u')).toEqual({ left: 0, right: 45, bottom: 45, top: 90 });
  });

  it('comes back from a column as it was rounded', () => {
    const edgy = fc.record({ lat: degrees(90), lon: degrees(180) });
    const points = [...fc.sample(edgy, { seed: 1, numRuns: 300 }), ...fc.sample(anyPoint, { seed: 1, numRuns: 300 })];
    const index = new MemoryIndex(MAPPING).addSegment(points.map((at) => ({ at }))).mergeAll();
    const read = geoPointsOf(index.leaves[0], 'at');
    const unsigned = ({ lat, lon }) => ({ lat: lat + 0, lon: lon + 0 });
    const found = points.map((_, doc) => read.load(doc) && { lat: read.lat(0), lon: read.lon(0) });
    expect(found.map(unsigned)).toEqual(points.map(quantize).map(unsigned));
  });

  it('may be an array that a dynamic template maps', () => {
    const index = new MemoryIndex({ dynamic_templates: [{ points: { match: 'at', mapping: { type: 'geo_point' } } }] });
    index.addSegment([{ at: [2, 48] }]);
    expect(docsOf(index, { geo_distance: { at: '48,2', distance: '1m' } })).toEqual([0]);
  });
});

it('reads distances in their units', () => {
  expect(['1.5km', '2 mi', '1NM', 7].map((text) => parseDistance(text))).toEqual([1500, 3218.688, 1852, 7]);
  expect(() => parseDistance('3 leagues')).toThrow('No distance unit match [leagues]');
});

describe('among many points', () => {
  // From south to north, so that the bounds of a window can rule it out.
  const places = fc.sample(fc.array(anyPoint, { maxLength: 1 }), { seed: 2, numRuns: 9000 });
  places.sort((a, b) => (a[0]?.lat ?? 0) - (b[0]?.lat ?? 0));
  places.push(...fc.sample(fc.array(anyPoint, { maxLength: 3 }), { seed: 3, numRuns: 500 }));
  const index = new MemoryIndex(MAPPING).addSegment(places.map((at) => ({ at })));
  const where = (holds) => places.flatMap((points, doc) => (points.map(quantize).some(holds) ? [doc] : []));
  const origins = [{ lat: 89, lon: 0 }, { lat: -10, lon: 179.9 }, ...fc.sample(anyPoint, { seed: 4, numRuns: 4 })];

  it.each(origins)('a circle, a sort and a score agree with haversine from %j', (origin) => {
    const distanceTo = ({ lat, lon }) => haversine(origin.lat, origin.lon, lat, lon);
    const within = docsOf(index, { geo_distance: { at: origin, distance: '2000km' } });
    expect(within).toEqual(where((point) => distanceTo(point) <= 2e6));

    const byDistance = places.map((points, doc) => [doc, Math.min(...points.map(quantize).map(distanceTo))]);
    const nearest = byDistance
      .sort((a, b) => a[1] - b[1])
      .slice(0, 10)
      .map(([doc]) => doc);
    const scoring = { distance_feature: { field: 'at', origin, pivot: '100km' } };
    for (const body of [{ sort: { _geo_distance: { at: origin } } }, { query: scoring }]) {
      expect(search(index, { ...body, track_total_hits: false }).ranked.map(({ doc }) => doc)).toEqual(nearest);
    }
  });

  it('a box may cross the date line', () => {
    const box = { top_left: [170, 20], bottom_right: [-170, -20] };
    const inside = where(({ lat, lon }) => Math.abs(lat) <= 20 && Math.abs(lon) >= 170);
    expect(inside.length).toBeGreaterThan(10);
    expect(docsOf(index, { geo_bounding_box: { at: box } })).toEqual(inside);
  });

  it('a polygon holds what lies between its edges', () => {
    const points = ['0,0', '0,60', '60,0'];
    const inside = where(({ lat, lon }) => lat >= 0 && lon >= 0 && lat + lon <= 60);
    expect(docsOf(index, { geo_polygon: { at: { points } } })).toEqual(inside);
  });
});
