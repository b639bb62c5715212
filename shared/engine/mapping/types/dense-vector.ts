import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { BARE_TERMS, type DocumentSink, FIELD_NAMES } from '../../indexing/document-sink.js';
import { readVector, SIMILARITY_NAMES, type VectorSpace } from '../../vectors/vector-space.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType } from '../field-type.js';
import { plainPresenter } from './presenter.js';

const DIMENSIONS_MAX = 4096;

export interface VectorField extends FieldType {
  readonly space: VectorSpace;
}

export function isVectorField(field: FieldType): field is VectorField {
  return 'space' in field;
}

export function denseVectorField(parameters: FieldParameters): VectorField {
  const { name, type } = parameters;
  const dimensions = parameters.count('dims', 0);
  if (dimensions < 1 || dimensions > DIMENSIONS_MAX) {
    throw mapperParsing(
      `The number of dimensions [dims] for field [${name}] should be in the range [1, ${DIMENSIONS_MAX}]`,
    );
  }
  const isIndexed = parameters.boolean('index', true);
  const element = parameters.choice('element_type', 'float', ['float', 'byte']);
  const similarity = parameters.choice('similarity', 'cosine', SIMILARITY_NAMES);
  parameters.record('index_options', readIndexOptions(parameters), {}, 'updatable');
  const space: VectorSpace = { dimensions, element, similarity: isIndexed ? similarity : undefined };

  const index = (value: Json, sink: DocumentSink): void => {
    if (Array.isArray(value) && value.some(Array.isArray)) {
      throw illegalArgument(`Field [${name}] of type [${type}] doesn't support indexing multiple values`);
    }
    sink.row(name, new Uint8Array(readVector(value, space).buffer));
    sink.terms(FIELD_NAMES, BARE_TERMS).addText(name);
  };
  const presenter = plainPresenter(parameters, (value) => value);
  const structured = { readsSpelling: false, isOneValue: () => true, index };
  return { name, type, searchable: false, hasColumn: false, space, structured, presenter, index };
}

/** These trade a search's accuracy for its speed. An exact search meets any of them, so they are only checked. */
function readIndexOptions({ reader }: FieldParameters): Json | undefined {
  const given = reader.object('index_options');
  if (given === undefined) return undefined;
  const options = new ObjectReader('index_options', given, mapperParsing);
  const types = ['', 'int8_', 'int4_', 'bbq_'].flatMap((coding) => [`${coding}hnsw`, `${coding}flat`]);
  if (options.choice('type', types) === undefined) options.missing('type');
  for (const key of ['m', 'ef_construction', 'confidence_interval']) options.number(key);
  options.finish();
  return given;
}
