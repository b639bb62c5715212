import { CompletionField } from '../../suggest/completion/completion-field.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType } from '../field-type.js';
import { aliasField } from './alias.js';
import { binaryField } from './binary.js';
import { booleanField } from './boolean.js';
import { constantKeywordField } from './constant-keyword.js';
import { dateNanosField } from './date-nanos.js';
import { dateField } from './date.js';
import { denseVectorField } from './dense-vector.js';
import { searchAsYouTypeField } from './derived/search-as-you-type.js';
import { textFieldWithOptions } from './derived/text-options.js';
import { flattenedField } from './flattened.js';
import { geoPointField } from './geo-point.js';
import { byteField, integerField, longField, shortField, unsignedLongField } from './integer.js';
import { ipField } from './ip.js';
import { keywordField } from './keyword.js';
import { dates, doubles, floats, integers, ips, longs } from './ranges/domains.js';
import { rangeType } from './ranges/range.js';
import { rankFeatureField, rankFeaturesField } from './rank-feature.js';
import { doubleField, floatField, halfFloatField, scaledFloatField } from './real.js';
import { JoinField } from './join.js';
import { tokenCountField } from './token-count.js';

/** Each reads the parameters that it takes. Any other is refused. */
export const FIELD_TYPES = new Map<string, (parameters: FieldParameters) => FieldType>([
  ['alias', aliasField],
  ['binary', binaryField],
  ['boolean', booleanField],
  ['byte', byteField],
  ['completion', (parameters) => new CompletionField(parameters)],
  ['constant_keyword', constantKeywordField],
  ['date', dateField],
  ['date_nanos', dateNanosField],
  ['date_range', rangeType(dates)],
  ['dense_vector', denseVectorField],
  ['double', doubleField],
  ['double_range', rangeType(doubles)],
  ['flattened', flattenedField],
  ['float', floatField],
  ['float_range', rangeType(floats)],
  ['geo_point', geoPointField],
  ['half_float', halfFloatField],
  ['integer', integerField],
  ['integer_range', rangeType(integers)],
  ['ip', ipField],
  ['ip_range', rangeType(ips)],
  ['join', (parameters) => new JoinField(parameters)],
  ['keyword', keywordField],
  ['long', longField],
  ['long_range', rangeType(longs)],
  ['rank_feature', rankFeatureField],
  ['rank_features', rankFeaturesField],
  ['scaled_float', scaledFloatField],
  ['search_as_you_type', searchAsYouTypeField],
  ['short', shortField],
  ['text', textFieldWithOptions],
  ['token_count', tokenCountField],
  ['unsigned_long', unsignedLongField],
]);
