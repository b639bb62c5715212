import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import type { Json } from '#shared/json/json.js';
import { encodePoint } from '../../geo/point-column.js';
import { checkPoint, type GeoPoint, isCoordinates, normalizePoint, parsePoint } from '../../geo/point.js';
import type { DocumentSink } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType } from '../field-type.js';
import { Storage } from './storage.js';

export const GEO_POINT = 'geo_point';

const NOTATIONS = new Map<string, (point: GeoPoint) => Json>([
  ['geojson', ({ lat, lon }) => ({ type: 'Point', coordinates: [lon, lat] })],
  ['wkt', ({ lat, lon }) => `POINT (${encodeDouble(lon)} ${encodeDouble(lat)})`],
]);

/** Its column holds neither numbers nor ordinals: see ../../geo/point-column.ts. */
export function geoPointField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  const allowsAltitude = parameters.boolean('ignore_z_value', true, 'updatable');
  parameters.allowIgnoreMalformed();
  const wrapsAround = parameters.recorded.get('ignore_malformed')?.value === true;
  const read = (value: Json): GeoPoint => {
    const point = parsePoint(value, allowsAltitude);
    return wrapsAround ? normalizePoint(point) : checkPoint(point, name);
  };
  const nullValue = parameters.reader.value('null_value');
  parameters.record('null_value', nullValue === undefined ? null : show(read(nullValue)), null, 'fixed');

  const index = (value: Json, sink: DocumentSink): void => {
    if (value === '') return;
    const point = read(value);
    if (storage.searchable) sink.numbers(name).add(encodePoint(point));
    if (storage.stored) sink.store(name, show(point));
    storage.markPresent(sink);
  };
  const structured = { readsSpelling: false, isOneValue: isCoordinates, index };
  const presenter: FieldType['presenter'] = ({ format = 'geojson' }) => {
    const notation = NOTATIONS.get(format);
    if (notation === undefined) throw illegalArgument(`Unrecognized geometry format [${format}].`);
    return (value) => notation(read(value));
  };
  return { name, type, searchable: storage.searchable, hasColumn: storage.hasColumn, structured, presenter, index };
}

function show({ lat, lon }: GeoPoint): string {
  return `${encodeDouble(lat)}, ${encodeDouble(lon)}`;
}
