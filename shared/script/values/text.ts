import { encodeDouble, encodeFloat } from '#shared/json/float.js';
import { meter } from '../meter.js';
import { Dictionary } from './dictionary.js';
import { Char, Double, Float, Long, Native, type Value } from './value.js';

/** As Java's `String.valueOf`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'function') return 'Lambda';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Long) return String(value.value);
  if (value instanceof Char) return String.fromCharCode(value.value);
  if (value instanceof Double) return Number.isFinite(value.value) ? encodeDouble(value.value) : String(value.value);
  if (value instanceof Float) return Number.isFinite(value.value) ? encodeFloat(value.value) : String(value.value);
  return meter.nested(objectText, value);
}

function objectText(value: Value[] | Dictionary | Native): string {
  if (Array.isArray(value)) return `[${join(value, ', ')}]`;
  if (value instanceof Dictionary)
    return `{${join(
      value.entries().map((entry) => join(entry, '=')),
      ', ',
    )}}`;
  return value.text?.() ?? (value.items === undefined ? value.type.name : objectText(value.items()));
}

export function join(values: readonly Value[], separator: string): string {
  return values.map((value) => charged(toText(value), separator.length + 16)).join(separator);
}

/** Counts a new string against the script's memory. */
export function charged(text: string, extraBytes = 16): string {
  meter.allocate(text.length + extraBytes);
  return text;
}
