import { illegalArgument } from '#shared/errors/common.js';
import { isExactNumber, type JsonScalar } from '#shared/json/json.js';
import { type DateFormat, dateFormatOf, DEFAULT_DATE_FORMAT } from '#shared/time/date-format.js';
import { parseDateMath } from '#shared/time/date-math.js';
import { timeZoneOf } from '#shared/time/time-zone.js';
import { fromBigInt, type Numeric } from '../../numeric.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, NumberCodec, ValueOptions } from '../field-type.js';
import { dateCodec } from './date.js';
import { longCodec } from './integer.js';
import { Storage } from './storage.js';

const NANOS_PER_MS = 1_000_000n;
const NANOS_MAX = 2n ** 63n - 1n;

/** It has two columns. Aggregations and scripts read milliseconds, as of any date. Queries and sorts read nanoseconds. */
export function dateNanosField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  const { searchable, hasColumn } = storage;
  const format = dateFormatOf(parameters.string('format', DEFAULT_DATE_FORMAT));
  parameters.allowIgnoreMalformed();
  parameters.nullValue((value) => {
    readNanos(value.toString(), format);
    return value.toString();
  });

  const index: FieldType['index'] = (value, sink) => {
    const nanos = readNanos(value.toString(), format);
    if (searchable) sink.numbers(name).add(Number(nanos / NANOS_PER_MS));
    if (searchable) sink.numbers(precise.name).add(fromBigInt(nanos));
    if (storage.stored) sink.store(name, formatterOf(format, { nowMs: 0 })(nanos));
    storage.markPresent(sink);
  };
  const presenter: FieldType['presenter'] = (options) => {
    const show = formatterOf(format, options);
    return (value) => show(readNanos(String(value), format));
  };
  // No mapped name has two dots in a row.
  const precise = { name: `${name}..nanos`, type, searchable, hasColumn, numbers: nanosCodec(format), index };
  const numbers = searchable ? dateCodec(format) : undefined;
  return { name, type, searchable, hasColumn, numbers, precise, readsSpelling: true, presenter, index };
}

function readNanos(text: string, format: DateFormat): bigint {
  const nanos = BigInt(format.parse(text)) * NANOS_PER_MS + BigInt(format.nanosOf(text));
  if (nanos >= 0n && nanos <= NANOS_MAX) return nanos;
  const problem = nanos < 0n ? 'before the epoch in 1970' : 'after 2262-04-11T23:47:16.854775807';
  throw illegalArgument(`date[${text}] is ${problem} and cannot be stored in nanosecond resolution`);
}

function nanosCodec(format: DateFormat): NumberCodec {
  return {
    kind: 'date',
    pattern: format.name,
    parse(value, options) {
      // Sort values are nanoseconds whatever the format, and requests hand them back.
      const isNumber = typeof value === 'number' || isExactNumber(value);
      return isNumber ? longCodec.parse(value, options) : fromBigInt(resolve(value, format, options).first);
    },
    range({ lower, upper, includeLower, includeUpper }, options) {
      const [from, to] = [lower, upper].map((end) => (end === undefined ? end : resolve(end, format, options)));
      return {
        min: from === undefined ? -Infinity : fromBigInt(includeLower ? from.first : from.last + 1n),
        max: to === undefined ? Infinity : fromBigInt(includeUpper ? to.last : to.first - 1n),
      };
    },
    formatter: (options) => formatterOf(format, options),
  };
}

/** The nanoseconds that a request's date stands for: one, or all of a unit such as a day. */
function resolve(value: JsonScalar, fieldFormat: DateFormat, options: ValueOptions): { first: bigint; last: bigint } {
  const text = value.toString();
  const format = options.format === undefined ? fieldFormat : dateFormatOf(options.format);
  const context = { format, nowMs: options.nowMs, zone: timeZoneOf(options.timeZone) };
  const [first, last] = [false, true].map(
    (roundUp) => BigInt(parseDateMath(text, { ...context, roundUp })) * NANOS_PER_MS,
  );
  if (first !== last) return { first, last: last + NANOS_PER_MS - 1n };
  const exact = first + BigInt(format.nanosOf(text.split('||')[0]));
  return { first: exact, last: exact };
}

function formatterOf(fieldFormat: DateFormat, options: ValueOptions): (nanos: Numeric) => string {
  const format = options.format === undefined ? fieldFormat : dateFormatOf(options.format);
  const zone = timeZoneOf(options.timeZone);
  return (nanos) => format.format(Number(BigInt(nanos) / NANOS_PER_MS), zone, Number(BigInt(nanos) % NANOS_PER_MS));
}
