// A feature keeps nine significant bits: its code is the top of its float, so codes are in the order of values.
import { illegalArgument } from '#shared/errors/common.js';
import { shortestFloat } from '#shared/json/float.js';
import { isObject, isScalar, type Json, type JsonScalar } from '#shared/json/json.js';
import { BARE_TERMS, type DocumentSink } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType } from '../field-type.js';
import { toDouble } from './decimal.js';
import { keyedTerm } from './keyed-terms.js';
import { plainPresenter } from './presenter.js';

const DROPPED_BITS = 15;
const FLOAT_NORMAL_MIN = 2 ** -126;
const KEYED_SHAPE = { ...BARE_TERMS, ordinals: true };

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

export interface FeatureField extends FieldType {
  /** If false, the inverse of each value is indexed. */
  readonly raisesScore: boolean;
}

export function isFeature(field: FieldType): field is FeatureField {
  return 'raisesScore' in field;
}

export function featureOf(code: number): number {
  floatBits[0] = code << DROPPED_BITS;
  return float[0];
}

/** Its column holds the codes. */
export function rankFeatureField(parameters: FieldParameters): FeatureField {
  const { name, type } = parameters;
  const raisesScore = parameters.boolean('positive_score_impact', true);
  const refuseSeveral = (): never => {
    throw illegalArgument(`[rank_feature] fields take one number in a document, and [${name}] has something else`);
  };
  return {
    name,
    type,
    raisesScore,
    searchable: false,
    hasColumn: true,
    structured: { readsSpelling: false, isOneValue: (array) => array.length > 1, index: refuseSeveral },
    presenter: plainPresenter(parameters, show),
    index: (value, sink) => sink.numbers(name).add(codeOf(value, raisesScore, name)),
  };
}

/** A term is a key and its code, in two bytes, big-endian. The column says which of them a document has. */
export function rankFeaturesField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const raisesScore = parameters.boolean('positive_score_impact', true);
  const index = (features: Json, sink: DocumentSink): void => {
    if (!isObject(features)) throw illegalArgument('[rank_features] fields must be json objects');
    for (const [key, value] of Object.entries(features)) {
      if (value === null) continue;
      if (!isScalar(value)) throw illegalArgument('[rank_features] fields take objects that map a feature to a number');
      const code = codeOf(value, raisesScore, `${name}.${key}`);
      const term = keyedTerm(key, Uint8Array.of(code >>> 8, code));
      sink.terms(name, KEYED_SHAPE).add(term, term.length, 0);
    }
  };
  const common = { name, type, searchable: false, index };
  const presenter = plainPresenter(parameters, show);
  const keyed = (key: string): FeatureField => ({ ...common, hasColumn: false, key, raisesScore, presenter });
  return { ...common, hasColumn: true, structured: { readsSpelling: false, index }, keyed };
}

function show(value: Json): Json | undefined {
  return isScalar(value) ? shortestFloat(toDouble(value)) : undefined;
}

function codeOf(value: JsonScalar, raisesScore: boolean, name: string): number {
  float[0] = toDouble(value);
  if (!raisesScore) float[0] = 1 / float[0];
  if (float[0] >= FLOAT_NORMAL_MIN && float[0] < Infinity) return floatBits[0] >>> DROPPED_BITS;
  throw illegalArgument(`featureValue must be a positive normal float, got: ${value} for feature ${name}`);
}
