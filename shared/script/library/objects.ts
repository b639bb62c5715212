import { meter } from '../meter.js';
import { asDouble } from '../values/casts.js';
import { compare, equals } from '../values/comparison.js';
import { Dictionary } from '../values/dictionary.js';
import { JavaType } from '../values/java-type.js';
import { charged, toText } from '../values/text.js';
import { Double, exactly, Float, isNumber, Long, type Value } from '../values/value.js';
import { type Classes, withoutStatics } from './statics.js';

/** What every value has, unless its own type has better. */
export const OBJECT = new JavaType(['Object']).define<Value>({
  toString: (self: Value) => charged(toText(self)),
  equals: (self, other) => equals(self, other),
  compareTo: (self, other) => compare(self, other),
  hashCode: (self) => hashOf(self),
});

export const OBJECT_CLASSES: Classes = {
  ...withoutStatics('Object Comparable'),
  Objects: () => ({
    methods: {
      equals: (a, b) => equals(a, b),
      hashCode: (value) => hashOf(value),
      isNull: (value) => value === null,
      nonNull: (value) => value !== null,
      toString: [
        (value: Value) => charged(toText(value)),
        (value: Value, fallback: Value) => (value === null ? fallback : charged(toText(value))),
      ],
    },
  }),
};

/** Java's, since people bucket and route by it. */
function hashOf(value: Value): number {
  if (value === null) return 0;
  if (typeof value === 'boolean') return value ? 1231 : 1237;
  if (value instanceof Long || value instanceof Double || value instanceof Float) return hashOfBits(value);
  if (isNumber(value)) return Number(exactly(value));
  if (Array.isArray(value) || value instanceof Dictionary) return meter.nested(hashOfCollection, value);
  const text = toText(value);
  meter.step(text.length);
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

function hashOfBits(number: Long | Double | Float): number {
  const bits = new DataView(new ArrayBuffer(8));
  if (number instanceof Long) bits.setBigInt64(0, BigInt(number.value));
  else if (number instanceof Float) bits.setFloat32(0, asDouble(number));
  else bits.setFloat64(0, asDouble(number));
  return bits.getInt32(0) ^ bits.getInt32(4);
}

function hashOfCollection(value: Value[] | Dictionary): number {
  if (value instanceof Dictionary)
    return value.entries().reduce((sum, [key, member]) => (sum + (hashOf(key) ^ hashOf(member))) | 0, 0);
  meter.step(value.length);
  return value.reduce<number>((hash, item) => (Math.imul(hash, 31) + hashOf(item)) | 0, 1);
}
