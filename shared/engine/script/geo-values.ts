import type { Json } from '#shared/json/json.js';
import { asDouble, cannotCast } from '#shared/script/values/casts.js';
import { JavaType, type Methods } from '#shared/script/values/java-type.js';
import { toText } from '#shared/script/values/text.js';
import { Double, Native, type Value } from '#shared/script/values/value.js';
import { type DistanceFunction, haversine, planeDistance } from '../geo/distance.js';
import type { DocValues } from './doc-values.js';

export class Point extends Native {
  constructor(
    readonly lat: number,
    readonly lon: number,
  ) {
    super();
  }

  get type(): JavaType {
    return POINT;
  }

  override json(): Json {
    return { lat: this.lat, lon: this.lon };
  }

  override text(): string {
    return `${toText(new Double(this.lat))}, ${toText(new Double(this.lon))}`;
  }
}

const POINT = new JavaType(['GeoPoint']).define<Point>({
  getLat: ({ lat }) => new Double(lat),
  getLon: ({ lon }) => new Double(lon),
});

export function asPoint(value: Value): Point {
  if (!(value instanceof Point)) throw cannotCast(value, 'GeoPoint');
  return value;
}

function distance(measure: DistanceFunction, values: DocValues, lat: Value, lon: Value): Value {
  const point = asPoint(values.lookUp(0));
  return new Double(measure(point.lat, point.lon, asDouble(lat), asDouble(lon)));
}

/** What `doc['location']` has beyond other fields. */
export const POINT_METHODS: Methods<DocValues> = {
  getLat: (self) => new Double(asPoint(self.lookUp(0)).lat),
  getLon: (self) => new Double(asPoint(self.lookUp(0)).lon),
  getLats: (self) => self.items().map((point) => new Double(asPoint(point).lat)),
  getLons: (self) => self.items().map((point) => new Double(asPoint(point).lon)),
  arcDistance: (self, lat, lon) => distance(haversine, self, lat, lon),
  planeDistance: (self, lat, lon) => distance(planeDistance, self, lat, lon),
  arcDistanceWithDefault: (self, lat, lon, fallback) =>
    self.size() === 0 ? fallback : distance(haversine, self, lat, lon),
  planeDistanceWithDefault: (self, lat, lon, fallback) =>
    self.size() === 0 ? fallback : distance(planeDistance, self, lat, lon),
};
