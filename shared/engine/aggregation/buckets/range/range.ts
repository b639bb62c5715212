import { encodeDouble } from '#shared/json/float.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { Definition } from '../../aggregation.js';
import { type PortableNumber, toPortable } from '../../portable.js';
import { Double } from '../../result.js';
import { readValueOptions, type ValueOptions } from '../../values/value-options.js';
import { type Formatter, formatterOf, type ValueKind, type ValueSchema } from '../../values/value-schema.js';
import { numberSource } from '../../values/value-source.js';
import { readTimeZone } from '../histogram/date-interval.js';
import {
  parseRanges,
  type RangeAggregation,
  type RangeKind,
  readRanges,
  type ShownRange,
  type Span,
} from './range-aggregation.js';

/** Only a shard can read the ends: they may be dates in the field's format, or count from now. */
interface RangeSchema {
  readonly values: ValueSchema;
  readonly ends: readonly (readonly [from: PortableNumber, to: PortableNumber])[];
}

export function parseRange(definition: Definition): RangeAggregation<RangeSchema> {
  return parseOver(readValueOptions(definition.options), 'real', definition);
}

export function parseDateRange(definition: Definition): RangeAggregation<RangeSchema> {
  const { options } = definition;
  return parseOver({ ...readValueOptions(options), timeZone: readTimeZone(options) }, 'date', definition);
}

function parseOver(
  values: ValueOptions,
  unmappedKind: ValueKind,
  definition: Definition,
): RangeAggregation<RangeSchema> {
  const ranges = readRanges(definition.options, (range) => ({
    key: range.string('key'),
    from: range.scalar('from'),
    to: range.scalar('to'),
  }));
  const keys = ranges.map(({ key }) => key);
  const kind: RangeKind<RangeSchema> = {
    bind(context) {
      const source = numberSource(values, unmappedKind, context);
      // A bare number counts milliseconds, unless the format counts seconds.
      const isInSeconds = (values.format ?? source.schema.pattern)?.includes('epoch_second');
      const endOf = (end: JsonScalar | undefined, open: number): number =>
        end === undefined ? open : Number(source.parse(isInSeconds ? end.toString() : end));
      const spans = ranges.map(({ from, to }) => ({ from: endOf(from, -Infinity), to: endOf(to, Infinity) }));
      const ends = spans.map(({ from, to }) => [toPortable(from), toPortable(to)] as const);
      // A float that was indexed as 0.1 is a little more than the double 0.1, and must still equal it.
      const isFloat = source.column !== undefined && context.shard.mapping.field(source.column)?.type === 'float';
      const stored = isFloat ? spans.map(({ from, to }) => ({ from: Math.fround(from), to: Math.fround(to) })) : spans;
      return { schema: { values: source.schema, ends }, reader: source.reader, spans: stored };
    },
    show(schemas) {
      const schema = schemas.find((candidate) => candidate.values.isMapped) ?? schemas[0];
      const spans = schema.ends.map(([from, to]) => ({ from: Number(from), to: Number(to) }));
      return showSpans(spans, keys, formatterOf(schema.values, values));
    },
  };
  return parseRanges(kind, definition);
}

/** In ascending order. A range that has no key is named by its ends; `openStart` is the start that shows as `*`. */
export function showSpans(
  spans: readonly Span[],
  keys: readonly (string | undefined)[],
  format: Formatter | undefined,
  openStart = -Infinity,
): ShownRange[] {
  const spell = (end: number, open: number): string => (end === open ? '*' : (format ?? encodeDouble)(end));
  const shown = spans.map(({ from, to }, place) => ({
    place,
    key: keys[place] ?? `${spell(from, openStart)}-${spell(to, Infinity)}`,
    ends: {
      ...(Number.isFinite(from) && { from: new Double(from), from_as_string: format?.(from) }),
      ...(Number.isFinite(to) && { to: new Double(to), to_as_string: format?.(to) }),
    },
  }));
  return shown.sort(({ place: a }, { place: b }) => spans[a].from - spans[b].from || spans[a].to - spans[b].to || 0);
}
