// How values enter a script, and how they leave it.
import { illegalArgument } from '#shared/errors/common.js';
import { ExactNumber, isExactNumber, type Json, type JsonObject } from '#shared/json/json.js';
import { setMember } from '#shared/json/members.js';
import { meter } from '../meter.js';
import { asDouble } from './casts.js';
import { Dictionary } from './dictionary.js';
import { toText } from './text.js';
import { Char, Double, Float, Long, longOf, Native, type Value } from './value.js';

/** What the host computes with. On the way in a number is a double, and a bigint a long. */
export type Plain =
  undefined | null | boolean | string | number | bigint | Float64Array | readonly Plain[] | PlainObject;
export interface PlainObject {
  readonly [key: string]: Plain;
}

/** A number is typed by its spelling, as a Java parser of JSON would: `1` is an int, and `1.0` a double. */
export function fromJson(json: Json | undefined): Value {
  if (typeof json === 'number') {
    if (!Number.isSafeInteger(json)) return new Double(json);
    return (json | 0) === json ? json | 0 : new Long(json);
  }
  if (typeof json !== 'object' || json === null) return json ?? null;
  if (isExactNumber(json)) return fromSpelling(json.value);
  return Array.isArray(json) ? json.map(fromJson) : mapOf(json, fromJson);
}

/** The spellings that Java would not print, so that a number which a script leaves alone is written as it was read. */
const spellings = new WeakMap<Double, string>();

function fromSpelling(spelling: string): Value {
  if (/^-?\d{1,19}$/.test(spelling) && BigInt.asIntN(64, BigInt(spelling)) === BigInt(spelling))
    return longOf(BigInt(spelling));
  const double = new Double(Number(spelling));
  spellings.set(double, spelling);
  return double;
}

export function fromPlain(plain: Plain): Value {
  if (typeof plain === 'number') return new Double(plain);
  if (typeof plain === 'bigint') return longOf(plain);
  if (typeof plain !== 'object' || plain === null) return plain ?? null;
  if (Array.isArray(plain) || plain instanceof Float64Array) return Array.from(plain as ArrayLike<Plain>, fromPlain);
  return mapOf(plain as PlainObject, fromPlain);
}

export function mapOf<Member>(
  object: Readonly<Record<string, Member>>,
  convert: (member: Member) => Value,
): Dictionary {
  const map = new Dictionary();
  for (const [key, member] of Object.entries(object)) map.supply(key, convert(member));
  return map;
}

/** A real number keeps its point, and a date is text. */
export function toJson(value: Value): Json {
  return unfold(value, new Set(), (scalar) => {
    if (scalar instanceof Long)
      return typeof scalar.value === 'number' ? scalar.value : new ExactNumber(toText(scalar));
    if (scalar instanceof Native && scalar.json !== undefined) return scalar.json();
    if (!(scalar instanceof Double || scalar instanceof Float)) return toText(scalar);
    const spelling = scalar instanceof Double ? spellings.get(scalar) : undefined;
    if (spelling !== undefined) return new ExactNumber(spelling);
    return Number.isFinite(scalar.value) ? new ExactNumber(toText(scalar)) : toText(scalar);
  }) as Json;
}

/** Every number is a number, but for a long that needs a bigint. A date is its milliseconds. */
export function toPlain(value: Value): Plain {
  return typeof value === 'object' && value !== null && !(value instanceof Double || value instanceof Long)
    ? (unfold(value, new Set(), plainScalar) as Plain)
    : plainScalar(value);
}

function plainScalar(scalar: Value): Plain {
  if (scalar instanceof Long) return scalar.value;
  if (scalar instanceof Double || scalar instanceof Float) return asDouble(scalar);
  if (scalar instanceof Native) return scalar.epochMs?.() ?? toText(scalar);
  return typeof scalar === 'function' || scalar instanceof Char ? toText(scalar) : (scalar as Plain);
}

/** The text of a value, or of each element if it is a collection. Nulls are left out. */
export function toTexts(value: Value): string[] {
  if (Array.isArray(value) || value instanceof Dictionary)
    unfold(value, new Set(), () => null, ' (ScriptBytesValues value)');
  return (itemsOf(value) ?? [value]).filter((item) => item !== null).map(toText);
}

export function itemsOf(value: Value): Value[] | undefined {
  if (Array.isArray(value)) return value;
  return value instanceof Native ? value.items?.() : undefined;
}

/** Copies collections into arrays and objects. `path` has those that enclose `value`. */
function unfold(value: Value, path: Set<Value>, scalar: (value: Value) => unknown, place = ''): unknown {
  if (typeof value === 'string') meter.step(value.length >>> 1);
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
  const items = itemsOf(value);
  if (items === undefined && !(value instanceof Dictionary)) return scalar(value);
  if (path.has(value)) throw illegalArgument(`Iterable object is self-referencing itself${place}`);
  path.add(value);
  const inner = (member: Value): unknown => meter.nested((it) => unfold(it, path, scalar, place), member);
  meter.step(8 * (1 + (items?.length ?? (value as Dictionary).size)));
  const copy = items?.map(inner) ?? objectOf(value as Dictionary, inner);
  path.delete(value);
  return copy;
}

function objectOf(map: Dictionary, convert: (member: Value) => unknown): JsonObject {
  const object: JsonObject = {};
  for (const [key, member] of map.entries()) setMember(object, toText(key), convert(member) as Json);
  return object;
}

/** Makes a value that many runs share read-only, so that none can hoard memory in it. */
export function freeze<Shared extends Value>(value: Shared): Shared {
  if (Array.isArray(value)) Object.freeze(value).forEach(freeze);
  if (value instanceof Dictionary) {
    value.isReadOnly = true;
    value.forEachValue(freeze);
  }
  return value;
}
