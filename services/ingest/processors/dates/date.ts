import { dateFormatOf } from '#shared/time/date-format.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { textOf } from '../../pipeline/values.js';
import { dateReaderOf } from './date-reader.js';

export const date: ProcessorFactory = (options) => {
  const field = options.path('field');
  const target = options.path('target_field', '@timestamp');
  const read = dateReaderOf(options, 'formats');
  const output = options.parsed('output_format', dateFormatOf, 'strict_date_optional_time');
  return (document) => {
    const { timeMs, zone, nanos } = read(textOf(field.get(document)), document);
    target.set(document, output.format(timeMs, zone, nanos));
  };
};
