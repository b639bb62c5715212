import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType } from '../field-type.js';
import { booleanField } from './boolean.js';
import { dateField } from './date.js';
import { geoPointField } from './geo-point.js';
import { byteField, integerField, longField, shortField } from './integer.js';
import { ipField } from './ip.js';
import { keywordField } from './keyword.js';
import { doubleField, floatField, halfFloatField, scaledFloatField } from './real.js';
import { textField } from './text.js';

/** Each reads the parameters that it takes. Any other is refused. */
export const FIELD_TYPES = new Map<string, (parameters: FieldParameters) => FieldType>([
  ['boolean', booleanField],
  ['byte', byteField],
  ['date', dateField],
  ['double', doubleField],
  ['float', floatField],
  ['geo_point', geoPointField],
  ['half_float', halfFloatField],
  ['integer', integerField],
  ['ip', ipField],
  ['keyword', keywordField],
  ['long', longField],
  ['scaled_float', scaledFloatField],
  ['short', shortField],
  ['text', textField],
]);
