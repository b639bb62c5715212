/** A field's value. A long is a bigint if, and only if, it is no safe integer. The two kinds compare with `<`. */
export type Numeric = number | bigint;

/** Both ends are included. An open end is infinite. */
export interface NumericRange {
  readonly min: Numeric;
  readonly max: Numeric;
}

export function fromBigInt(value: bigint): Numeric {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) ? rounded : value;
}

/** What `Number(value)` rounds away. Columns hold doubles, and this apart for the few longs that need it. */
export function residualOf(value: Numeric): number {
  return typeof value === 'bigint' ? Number(value - BigInt(Number(value))) : 0;
}

/** The long that was split into `rounded` and `residual`. */
export function joinLong(rounded: number, residual: number): Numeric {
  return Number.isSafeInteger(rounded) ? rounded : BigInt(rounded) + BigInt(residual);
}
