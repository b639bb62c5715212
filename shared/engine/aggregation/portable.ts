import { fromBigInt, type Numeric } from '../numeric.js';

/** A number in a partial. One that JSON would lose, such as a large long or infinity, is spelled out. */
export type PortableNumber = number | string;

export function toPortable(value: Numeric): PortableNumber {
  return typeof value === 'number' && Number.isFinite(value) ? value : String(value);
}

export function longOf(value: PortableNumber): Numeric {
  return typeof value === 'string' ? fromBigInt(BigInt(value)) : value;
}
