import { illegalArgument } from '#shared/errors/common.js';
import { dateFormatOf } from '#shared/time/date-format.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { textOf } from '../../pipeline/values.js';
import { dateReaderOf } from './date-reader.js';

/** Sets `_index` to date math, such as `<logs-{2025-04-25||/M{yyyy-MM-dd|UTC}}>`, which the coordinator resolves. */
export const dateIndexName: ProcessorFactory = (options) => {
  const field = options.path('field');
  const prefixOf = options.template('index_name_prefix', String, '');
  const unitOf = options.template('date_rounding', checkUnit);
  const formatOf = options.template('index_name_format', dateFormatOf, 'yyyy-MM-dd');
  const zoneNameOf = options.template('timezone', String, 'UTC');
  const read = dateReaderOf(options, 'date_formats', ['ISO8601']);
  return (document) => {
    const { timeMs, zone } = read(textOf(field.get(document)), document);
    const format = formatOf(document);
    const math = `${format.format(timeMs, zone)}||/${unitOf(document)}{${format.name}|${zoneNameOf(document)}}`;
    document.metadata._index = `<${prefixOf(document)}{${math}}>`;
  };
};

function checkUnit(unit: string): string {
  if (!/^[yMwdhHms]$/.test(unit)) throw illegalArgument(`must be one of [y, M, w, d, h, m, s], not [${unit}]`);
  return unit;
}
