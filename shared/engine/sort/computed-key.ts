// Sorts by a number that no column holds as it is: the sum, average or median of several, or one cast to another type.
import { illegalArgument } from '#shared/errors/common.js';
import type { FieldType } from '../mapping/field-type.js';
import { fromBigInt, type Numeric } from '../numeric.js';
import type { SortSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import { NumberKey, type NumberStyle, type Precision } from './number-key.js';
import type { LeafKey } from './sort-key.js';

const NANOS_PER_MS = 1_000_000n;

/** From a value of a column to one that a search sorts by. It keeps their order. */
export type Cast = (value: Numeric) => Numeric;

export function castTo(numericType: SortSpec['numericType'], field: FieldType): Cast {
  const isInNanos = field.type === 'date_nanos';
  if (numericType === undefined) return (value) => value;
  if (numericType === 'double') return Number;
  if (numericType === 'date' && isInNanos) return (value) => fromBigInt(BigInt(value) / NANOS_PER_MS);
  if (numericType === 'date_nanos' && field.type === 'date') return toNanos;
  return (value) => (typeof value === 'bigint' ? value : fromBigInt(BigInt.asIntN(64, BigInt(Math.trunc(value)))));
}

function toNanos(timeMs: Numeric): Numeric {
  const nanos = BigInt(timeMs) * NANOS_PER_MS;
  if (nanos >= 0 && nanos === BigInt.asIntN(64, nanos)) return fromBigInt(nanos);
  throw illegalArgument(`milliSeconds [${timeMs}] lie outside 1970 to 2262, and cannot be converted to nanoseconds`);
}

/** The one number that stands for some, which are ascending. Whole numbers give a whole one. */
export function combineValues(values: readonly Numeric[], mode: SortSpec['mode'], precision: Precision): Numeric {
  if (mode === 'min' || values.length === 1) return values[0];
  if (mode === 'max') return values[values.length - 1];
  const counted = mode === 'median' ? values.slice((values.length - 1) >>> 1, (values.length >>> 1) + 1) : values;
  if (mode === 'sum' && precision === 'whole') {
    return fromBigInt(
      BigInt.asIntN(
        64,
        counted.reduce<bigint>((sum, value) => sum + BigInt(value), 0n),
      ),
    );
  }
  const sum = counted.reduce<number>((total, value) => total + Number(value), 0);
  const result = mode === 'sum' ? sum : sum / counted.length;
  if (precision === 'whole') return fromBigInt(BigInt(Math.round(result)));
  return precision === 'single' ? Math.fround(result) : result;
}

export class ComputedKey extends NumberKey {
  constructor(
    private readonly source: FieldType,
    spec: SortSpec,
    style: NumberStyle,
  ) {
    super(source.name, spec, style);
  }

  override forLeaf({ segment }: Leaf): LeafKey<Numeric> {
    const { sign, missing, spec, source, style } = this;
    const cursor = segment.column(source.name)?.cursor();
    const cast = castTo(spec.numericType, source);
    const isReal = source.numbers?.kind === 'real';
    const value = (doc: number): Numeric => {
      if (cursor === undefined) return missing;
      const values: Numeric[] = [];
      const end = cursor.starts?.[doc + 1] ?? doc + 1;
      for (let i = cursor.starts?.[doc] ?? doc; i < end; i++)
        values.push(cast(isReal ? cursor.values[i] : cursor.exact(i)));
      return values.length === 0 ? missing : combineValues(values, spec.mode, style.precision);
    };
    const rankOf = (of: Numeric): number => sign * Number(of);
    return {
      bestRank: () => -Infinity,
      load: (window) => cursor?.load(window),
      rank: (doc) => rankOf(value(doc)),
      value,
      rankOf,
    };
  }
}
