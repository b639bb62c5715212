import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonScalar } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Numeric } from '../../../numeric.js';
import type { CollectContext } from '../../aggregation.js';
import { invalidOption } from '../../errors.js';
import type { RangeKeys, TermKeys } from '../../keys/keys.js';
import { PeriodKeys } from '../../keys/period-keys.js';
import { stepKeys } from '../../keys/step-keys.js';
import { termKeys } from '../../keys/term-keys.js';
import { readNested } from '../../options.js';
import { readValueOptions, type ValueOptions } from '../../values/value-options.js';
import { numberSource, type ValueSource, valueSource } from '../../values/value-source.js';
import { cellSource, readTileGrid } from '../geo/grids.js';
import { readOffsetMs, readRounding, readTimeZone } from '../histogram/date-interval.js';

export interface BoundSource {
  readonly source: ValueSource;
  readonly keys: TermKeys;
}

interface SourceKind {
  readonly values: ValueOptions;
  bind(context: CollectContext): BoundSource;
  /** Set if a key is shown as other than its value. */
  readonly spell?: (key: Numeric) => string;
}

/** One part of a composite key. */
export interface KeySource extends SourceKind {
  readonly name: string;
  readonly sign: number;
  /** Where documents without a value go: -1 is first, and 1 last. Undefined if they are left out. */
  readonly missingSign: number | undefined;
}

const KINDS = new Map<string, (options: ObjectReader) => SourceKind>([
  ['terms', terms],
  ['histogram', histogram],
  ['date_histogram', dateHistogram],
  ['geotile_grid', geotileGrid],
]);

export function readSource(json: Json): KeySource {
  const [name, body] = soleEntry(json);
  const [type, own] = soleEntry(body);
  const read = KINDS.get(type);
  if (read === undefined) throw invalidOption(`[composite] invalid source type: ${type}`);
  return readNested(type, own, (options) => {
    const sign = options.choice('order', ['asc', 'desc']) === 'desc' ? -1 : 1;
    const keepsMissing = options.boolean('missing_bucket') ?? false;
    const place = options.choice('missing_order', ['first', 'last', 'default']) ?? 'default';
    if (place !== 'default' && !keepsMissing) throw illegalArgument('missing_order require missing_bucket is true');
    const missingSign = keepsMissing ? { first: -1, last: 1, default: -sign }[place] : undefined;
    return { name, sign, missingSign, ...read(options) };
  });
}

/** Reads a part of `after`, which is a key as a reply showed it. */
export function parseKey(given: JsonScalar, { values }: KeySource, { source }: BoundSource): Buffer | Numeric {
  const isMilliseconds =
    source.schema.kind === 'date' && values.format === undefined && /^-?\d+$/.test(given.toString());
  return isMilliseconds ? Number(given.toString()) : source.parse(given);
}

function soleEntry(json: Json | undefined): [string, Json | undefined] {
  const entries = isObject(json) ? Object.entries(json) : [];
  if (entries.length === 1) return entries[0];
  throw invalidOption('[composite] each of [sources] must be like {"name": {"terms": {...}}}');
}

function terms(options: ObjectReader): SourceKind {
  const values = readValueOptions(options);
  return {
    values,
    bind(context) {
      const source = valueSource(values, 'text', context);
      return { source, keys: termKeys(source, context) };
    },
  };
}

function histogram(options: ObjectReader): SourceKind {
  const values = readValueOptions(options);
  const interval = options.number('interval') ?? 0;
  if (interval <= 0) throw illegalArgument('[interval] must be greater than 0 for [histogram] source');
  return {
    values,
    bind(context) {
      const source = numberSource(values, 'real', context);
      const keys = asTerms(stepKeys({ interval, offset: 0 }, source, context), interval);
      return { source: { ...source, schema: { kind: 'real', isMapped: source.schema.isMapped } }, keys };
    },
  };
}

function dateHistogram(options: ObjectReader): SourceKind {
  const values = { ...readValueOptions(options), timeZone: readTimeZone(options) };
  const rounding = readRounding(options, values.timeZone, readOffsetMs(options));
  return {
    values,
    bind: (context) => ({
      source: numberSource(values, 'date', context),
      keys: asTerms(new PeriodKeys(rounding, context.memory), 1),
    }),
  };
}

function geotileGrid(options: ObjectReader): SourceKind {
  const grid = readTileGrid(options);
  return {
    values: grid.values,
    spell: grid.spell,
    bind(context) {
      const source = cellSource(grid, context);
      return { source, keys: termKeys(source, context) };
    },
  };
}

function asTerms(keys: RangeKeys, scale: number): TermKeys {
  return {
    get limit() {
      return keys.limit;
    },
    forLeaf: (leaf) => keys.forLeaf(leaf),
    termOf: (id) => keys.keyOf(id) * scale,
    compare: (id, otherId) => keys.keyOf(id) - keys.keyOf(otherId),
  };
}
