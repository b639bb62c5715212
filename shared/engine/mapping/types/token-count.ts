import type { JsonScalar } from '#shared/json/json.js';
import { analysisOf } from '../../analysis/index-analysis.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType } from '../field-type.js';
import { columnField } from './column-field.js';
import { longCodec, showInteger } from './integer.js';

/** An integer: how many tokens a text has. */
export function tokenCountField(parameters: FieldParameters): FieldType {
  const { analyzers } = analysisOf(parameters.settings);
  const analyzerName = parameters.string('analyzer', '');
  if (analyzerName === '') throw mapperParsing(`Analyzer must be set for field [${parameters.name}] but wasn't.`);
  if (!analyzers.registry.has(analyzerName)) {
    throw mapperParsing(`analyzer [${analyzerName}] has not been configured in mappings`);
  }
  const countsGaps = parameters.boolean('enable_position_increments', true);

  const read = (value: JsonScalar): number => {
    const positions = analyzers
      .get(analyzerName)
      .tokens(value.toString())
      .map(({ position }) => position);
    return countsGaps ? (positions.at(-1) ?? -1) + 1 : new Set(positions).size;
  };
  const field = columnField(parameters, { codec: longCodec, read, show: showInteger });
  // Elasticsearch takes a count for `fields` from the doc values.
  return field.hasColumn ? field : { ...field, presenter: () => () => undefined };
}
