// A script's value on its way to a script on another node. Plain JSON would lose which numbers are longs, and all keys
// but strings. A set arrives as a list, and any other object as its text.
import { meter } from '../meter.js';
import { itemsOf } from './convert.js';
import { Dictionary } from './dictionary.js';
import { toText } from './text.js';
import { Double, Float, Long, longOf, type Value } from './value.js';

export type WireValue =
  | null
  | boolean
  | string
  | number
  | WireValue[]
  | { long: string }
  | { double: string }
  | { float: string }
  | { map: WireValue[][] };

/** To be called within a script's run, whose limits then apply. */
export function toWire(value: Value): WireValue {
  meter.allocateElements(1);
  if (typeof value === 'string') meter.allocate(value.length);
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
  if (value instanceof Long) return { long: toText(value) };
  if (value instanceof Double) return { double: String(value.value) };
  if (value instanceof Float) return { float: String(value.value) };
  const inner = (member: Value): WireValue => meter.nested(toWire, member);
  if (value instanceof Dictionary) return { map: value.entries().map((entry) => entry.map(inner)) };
  return itemsOf(value)?.map(inner) ?? toText(value);
}

export function fromWire(wire: WireValue): Value {
  if (wire === null || typeof wire !== 'object') return wire;
  if (Array.isArray(wire)) return wire.map(fromWire);
  if ('long' in wire) return longOf(BigInt(wire.long));
  if ('double' in wire) return new Double(Number(wire.double));
  if ('float' in wire) return new Float(Number(wire.float));
  const map = new Dictionary();
  for (const [key, member] of wire.map) map.supply(fromWire(key), fromWire(member));
  return map;
}
