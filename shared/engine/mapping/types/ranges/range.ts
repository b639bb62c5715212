/**
 * A range is one term: the number of its least value and then that of its greatest, both big-endian. So the dictionary
 * is in the order of lower ends, and a query walks only the part of it that its relation allows.
 */
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, isScalar, type Json, type JsonScalar } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { compareBytes } from '../../../encoding/byte-reader.js';
import { BARE_TERMS, type DocumentSink, FIELD_NAMES } from '../../../indexing/document-sink.js';
import type { FieldParameters } from '../../definition/parameters.js';
import { mapperParsing } from '../../errors.js';
import type { Bounds, FieldType, NumberCodec, TermCodec, TermRange, ValueOptions } from '../../field-type.js';
import { refuseFormat } from '../presenter.js';
import { Storage } from '../storage.js';
import type { Domain, Span } from './domains.js';

const ENDS = ['gt', 'gte', 'lt', 'lte'];
/** For what `Domain.read` gives. */
const AS_READ: ValueOptions = { nowMs: 0, format: 'epoch_millis' };

export interface RangeField extends FieldType {
  /** Set if a histogram can read its terms: they hold numbers or dates, and it has doc values. */
  readonly ends: { readonly codec: NumberCodec; read(term: Buffer): [min: number, max: number] } | undefined;
}

export function isRangeField(field: FieldType): field is RangeField {
  return 'ends' in field;
}

export function rangeType(domainOf: (parameters: FieldParameters) => Domain) {
  return (parameters: FieldParameters): FieldType => rangeField(parameters, domainOf(parameters));
}

function rangeField(parameters: FieldParameters, domain: Domain): RangeField {
  const { name, type } = parameters;
  const { searchable, stored, hasColumn: hasDocValues } = new Storage(parameters);
  const { numbers } = domain;
  const isBlock = (value: Json): value is string => type === 'ip_range' && typeof value === 'string';

  const index = (value: Json, sink: DocumentSink): void => {
    const span = domain.span(isBlock(value) ? only(value) : boundsOf(readEnds(value, domain)), AS_READ);
    if (span.min > span.max) throw illegalArgument(`the range ${stringify(value)} holds no value`);
    if (stored) sink.store(name, value);
    if (searchable) sink.terms(name, BARE_TERMS).add(termOf(span, domain), 2 * domain.bytes, 0);
    if (searchable || stored) sink.terms(FIELD_NAMES, BARE_TERMS).addText(name);
  };
  const presenter: FieldType['presenter'] = (options) => {
    const format = numbers?.codec.kind === 'date' ? numbers.codec.formatter(options) : undefined;
    if (format === undefined) refuseFormat(parameters, options);
    return (value) => {
      if (isBlock(value)) return value;
      const ends = Object.entries(readEnds(value, domain));
      return Object.fromEntries(ends.map(([key, end]) => [key, format?.(Number(end)) ?? end]));
    };
  };
  const terms = searchable ? rangeTerms(domain) : undefined;
  const structured = { readsSpelling: type === 'long_range', index };
  const ends = numbers && hasDocValues ? endsOf(numbers) : undefined;
  return { name, type, searchable, hasColumn: false, terms, ends, structured, presenter, index };
}

function endsOf({ codec, valueFor }: NonNullable<Domain['numbers']>): RangeField['ends'] {
  return { codec, read: (term) => [valueFor(term.readBigUInt64BE(0)), valueFor(term.readBigUInt64BE(8))] };
}

type Ends = Record<string, JsonScalar | undefined>;

function readEnds(value: Json, domain: Domain): Ends {
  if (!isObject(value)) throw mapperParsing(`expected an object with [${ENDS.join(', ')}]`);
  const ends: Ends = {};
  for (const [key, end] of Object.entries(value)) {
    if (!ENDS.includes(key)) throw mapperParsing(`a range has the unknown parameter [${key}]`);
    if (end === null) continue;
    if (!isScalar(end)) throw mapperParsing(`[${key}] of a range must be a single value`);
    ends[key] = domain.read(end);
  }
  return ends;
}

function boundsOf({ gt, gte, lt, lte }: Ends): Bounds {
  return { lower: gt ?? gte, upper: lt ?? lte, includeLower: gt === undefined, includeUpper: lt === undefined };
}

function only(value: JsonScalar): Bounds {
  return { lower: value, upper: value, includeLower: true, includeUpper: true };
}

function rangeTerms(domain: Domain): TermCodec {
  const range = (bounds: Bounds, options: ValueOptions = { nowMs: 0 }): TermRange =>
    termsRelatedTo(domain.span(bounds, options), bounds.relation, domain);
  return {
    shape: BARE_TERMS,
    textual: false,
    exact: (value, options) => range(only(value), options),
    range,
    display: (term) => Buffer.from(term).toString('base64'),
  };
}

function termsRelatedTo({ min, max }: Span, relation: Bounds['relation'], domain: Domain): TermRange {
  const { bytes } = domain;
  const last = 256n ** BigInt(bytes) - 1n;
  if (min > max) return { upper: new Uint8Array(0), includeLower: false, includeUpper: false };
  const within = (lowerEnds: Span, upperEnds: Span): TermRange => {
    const limits = termOf(upperEnds, domain);
    return {
      lower: termOf({ min: lowerEnds.min, max: 0n }, domain),
      upper: termOf({ min: lowerEnds.max, max: last }, domain),
      includeLower: true,
      includeUpper: true,
      accepts: (term) =>
        compareBytes(term, bytes, 2 * bytes, limits, 0, bytes) >= 0 &&
        compareBytes(term, bytes, 2 * bytes, limits, bytes, 2 * bytes) <= 0,
    };
  };
  if (relation === 'within') return within({ min, max }, { min, max });
  if (relation === 'contains') return within({ min: 0n, max: min }, { min: max, max: last });
  return within({ min: 0n, max }, { min, max: last });
}

function termOf({ min, max }: Span, { bytes }: Domain): Buffer {
  const digits = (end: bigint): string => end.toString(16).padStart(2 * bytes, '0');
  return Buffer.from(digits(min) + digits(max), 'hex');
}
