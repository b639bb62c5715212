// Binds an aggregation's `field`, `script`, `missing` and `format` to one shard's mapping.
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { ScriptSpec } from '#shared/script/spec.js';
import type { FieldType, NumberCodec, TermCodec } from '../../mapping/field-type.js';
import { fromBigInt, type Numeric } from '../../numeric.js';
import { INDEX } from '../../segment/metadata-fields.js';
import type { CollectContext, ShardContext } from '../aggregation.js';
import { TextKeys } from '../keys/text-keys.js';
import { ColumnReader } from './column-reader.js';
import { asIdsOf, asNumbers, scriptReader } from './script-reader.js';
import type { ValueOptions } from './value-options.js';
import type { ValueReader } from './value-reader.js';
import { standInField, type ValueKind, type ValueSchema } from './value-schema.js';

interface Source<Value> {
  readonly schema: ValueSchema;
  /** Undefined if the field is not mapped. */
  readonly column: string | undefined;
  readonly reader: ValueReader;
  readonly missing: Value | undefined;
  /** Reads a value of the request. */
  parse(value: JsonScalar): Value;
}

export interface NumberSource extends Source<Numeric> {
  readonly terms?: undefined;
}

/** Its reader gives a segment's ordinals, or else the ids of `keys`. */
export interface TermSource extends Source<Buffer> {
  readonly terms: TermCodec;
  readonly keys?: TextKeys;
}

export type ValueSource = NumberSource | TermSource;

/** What the reader of a `TermSource` gives in place of `missing`. */
export const MISSING_ORDINAL = -1;

const LONG = /^-?\d{1,19}$/;

/** `unmappedKind` is what a field that is not mapped is taken for, unless the request says. */
export function valueSource(options: ValueOptions, unmappedKind: ValueKind, context: CollectContext): ValueSource {
  if (options.script !== undefined) return ofScript(options.script, options, unmappedKind, context);
  if (options.field === INDEX) return ofIndexName(options, context);
  const mapped = findField(options, context.shard);
  const field = mapped ?? standInField(options.kindHint ?? unmappedKind);
  if (field.numbers !== undefined) return ofNumbers(field.numbers, mapped?.name, options, context);
  if (field.terms === undefined) throw unsupportedField(field, options);
  if (options.format !== undefined && mapped !== undefined) {
    throw illegalArgument(`Field [${field.name}] of type [${field.type}] does not support custom formats`);
  }
  return ofTerms(field.terms, mapped?.name, options, context);
}

export function numberSource(options: ValueOptions, unmappedKind: ValueKind, context: CollectContext): NumberSource {
  const source = valueSource(options, unmappedKind, context);
  if (source.terms === undefined) return source;
  throw unsupportedField(context.shard.mapping.field(options.field ?? '') ?? standInField(source.schema.kind), options);
}

/** For what only asks whether a document has values, and how many. Points will do too. */
export function anyReader(options: ValueOptions, context: CollectContext): ValueReader {
  const field = options.script === undefined ? findField(options, context.shard) : undefined;
  if (field === undefined || field.numbers || field.terms) return valueSource(options, 'text', context).reader;
  return new ColumnReader(field.name, options.missing === undefined ? undefined : 0, context.scratch);
}

function ofScript(
  spec: ScriptSpec,
  options: ValueOptions,
  unmappedKind: ValueKind,
  context: CollectContext,
): ValueSource {
  const plain = valueSource({ ...options, script: undefined }, unmappedKind, context);
  const field =
    options.field === undefined
      ? undefined
      : valueSource({ ...options, script: undefined, missing: undefined }, unmappedKind, context);
  const isMapped = field?.schema.isMapped ?? true;
  if (plain.terms === undefined) {
    const hasFractions = field !== undefined || plain.schema.kind === 'real';
    const reader = scriptReader(spec, field, asNumbers(!hasFractions), plain.missing, context);
    return { ...plain, schema: { ...plain.schema, isMapped, hasFractions }, reader };
  }
  const keys = new TextKeys(context.memory);
  const missing = options.missing === undefined ? undefined : keys.idOf(options.missing.toString());
  const reader = scriptReader(spec, field, asIdsOf(keys), missing, context);
  const text = ofTerms(standInField('text').terms!, undefined, options, context);
  return { ...text, schema: { kind: 'text', isMapped }, reader, keys };
}

function findField({ field: name, kindHint }: ValueOptions, { mapping }: ShardContext): FieldType | undefined {
  const field = name === undefined ? undefined : mapping.field(name);
  if (field === undefined) return undefined;
  if (field.key !== undefined)
    throw illegalArgument(`aggregating on one key of a flattened field is not supported: [${name}]`);
  if (!field.hasColumn) throw noColumn(field);
  const hintsTerms = kindHint === 'text' || kindHint === 'address';
  if (kindHint === undefined || hintsTerms === (field.numbers === undefined)) return field;
  throw illegalArgument(`the [value_type] does not fit field [${name}] of type [${field.type}]`);
}

function ofNumbers(
  codec: NumberCodec,
  column: string | undefined,
  { format, timeZone, missing: given }: ValueOptions,
  { shard, scratch }: CollectContext,
): NumberSource {
  const codecOptions = { nowMs: shard.nowMs, format, timeZone };
  // A format that the field cannot take fails here, with the field at hand.
  if (format !== undefined) codec.formatter(codecOptions);
  const parse = (value: JsonScalar): Numeric => {
    const isPlainNumber = codec.kind === 'integer' || codec.kind === 'real';
    return isPlainNumber ? parseNumber(value.toString(), codec.kind) : codec.parse(value, codecOptions);
  };
  const missing = given === undefined ? undefined : parse(given);
  const hasFraction = typeof missing === 'number' && !Number.isSafeInteger(missing);
  const kind = codec.kind === 'integer' && hasFraction ? 'real' : codec.kind;
  const schema = { kind, isMapped: column !== undefined, pattern: codec.pattern };
  return { schema, column, missing, parse, reader: new ColumnReader(column, missing, scratch) };
}

/** Unlike a query's value, it is not narrowed to the field's type: a long field may have `missing: 1.5`. */
function parseNumber(text: string, kind: ValueKind): Numeric {
  if (kind === 'integer' && LONG.test(text)) return fromBigInt(BigInt(text));
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new PleiadError(400, 'number_format_exception', `For input string: "${text}"`);
}

function ofTerms(
  terms: TermCodec,
  column: string | undefined,
  options: ValueOptions,
  { scratch }: CollectContext,
): TermSource {
  const parse = (value: JsonScalar): Buffer => {
    if (terms.textual) return Buffer.from(value.toString());
    const term = terms.exact(value);
    if (term instanceof Uint8Array) return Buffer.from(term);
    throw illegalArgument(`[${value.toString()}] is a range, where one value of [${options.field}] is expected`);
  };
  const missing = options.missing === undefined ? undefined : parse(options.missing);
  const reader = new ColumnReader(column, missing === undefined ? undefined : MISSING_ORDINAL, scratch);
  const schema: ValueSchema = { kind: terms.textual ? 'text' : 'address', isMapped: column !== undefined };
  return { schema, column, missing, parse, reader, terms };
}

/** No segment holds the index's name, so every document takes it as its missing value. */
function ofIndexName(options: ValueOptions, context: CollectContext): TermSource {
  return ofTerms(standInField('text').terms!, undefined, { ...options, missing: context.shard.index }, context);
}

function unsupportedField({ type }: FieldType, { field, reader }: ValueOptions): PleiadError {
  return illegalArgument(`Field [${field}] of type [${type}] is not supported for aggregation [${reader}]`);
}

function noColumn({ name, type }: FieldType): PleiadError {
  if (type !== 'text')
    return illegalArgument(`Can't load fielddata on [${name}] of type [${type}]: it has no doc values`);
  return illegalArgument(
    `Text fields are not optimised for operations that require per-document field data, such as aggregating on [${name}]. ` +
      'Please use a keyword field instead.',
  );
}
