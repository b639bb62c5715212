import { illegalArgument } from '#shared/errors/common.js';
import { isExactNumber, type JsonScalar } from '#shared/json/json.js';
import { TIME_MS_MAX } from '#shared/time/calendar.js';
import { type DateFormat, dateFormatOf, DEFAULT_DATE_FORMAT } from '#shared/time/date-format.js';
import { parseDateMath } from '#shared/time/date-math.js';
import { localFormatOf } from '#shared/time/locale.js';
import { timeZoneOf } from '#shared/time/time-zone.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, NumberCodec, ValueOptions } from '../field-type.js';
import { columnField } from './column-field.js';
import { longCodec } from './integer.js';

export function dateField(parameters: FieldParameters): FieldType {
  const format = localFormatOf(parameters.string('format', DEFAULT_DATE_FORMAT), parameters.string('locale', 'ROOT'));
  const read = (value: JsonScalar): number => {
    const timeMs = format.parse(value.toString());
    if (Math.abs(timeMs) <= TIME_MS_MAX) return timeMs;
    throw illegalArgument(`date [${value}] is out of range`);
  };
  parameters.allowIgnoreMalformed();
  parameters.nullValue((value) => {
    read(value);
    return value.toString();
  });
  return columnField(parameters, { codec: dateCodec(format), read, show: (timeMs) => format.format(Number(timeMs)) });
}

export function dateCodec(fieldFormat: DateFormat): NumberCodec {
  const formatOf = ({ format }: ValueOptions): DateFormat =>
    format === undefined ? fieldFormat : dateFormatOf(format);
  const resolve = (value: JsonScalar, options: ValueOptions, roundUp: boolean): number => {
    const context = { format: formatOf(options), nowMs: options.nowMs, zone: timeZoneOf(options.timeZone), roundUp };
    return parseDateMath(value.toString(), context);
  };

  return {
    kind: 'date',
    pattern: fieldFormat.name,
    parse(value, options) {
      // Sort values and bucket keys are milliseconds whatever the format, and requests hand them back.
      const isNumber = typeof value === 'number' || isExactNumber(value);
      return isNumber ? longCodec.parse(value, options) : resolve(value, options, false);
    },
    // `gt` a day starts after its last millisecond, and `lte` a day ends with it.
    range: ({ lower, upper, includeLower, includeUpper }, options) => ({
      min: lower === undefined ? -Infinity : resolve(lower, options, !includeLower) + (includeLower ? 0 : 1),
      max: upper === undefined ? Infinity : resolve(upper, options, includeUpper) - (includeUpper ? 0 : 1),
    }),
    formatter(options) {
      const [format, zone] = [formatOf(options), timeZoneOf(options.timeZone)];
      return (timeMs) => format.format(Number(timeMs), zone);
    },
  };
}
