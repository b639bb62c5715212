import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asDouble, asInt, asString, castTo } from '../values/casts.js';
import { compare } from '../values/comparison.js';
import { JavaType } from '../values/java-type.js';
import { BINARY } from '../values/operators.js';
import { toText } from '../values/text.js';
import { Char, Double, exactly, Float, type JavaNumber, type Lambda, longOf, type Value } from '../values/value.js';
import { type Classes, type Statics, withoutStatics } from './statics.js';

const to = (type: string): ((value: Value) => Value) => castTo(type, true);

export const NUMBER = new JavaType(['Number']).define<JavaNumber>({
  byteValue: to('byte'),
  shortValue: to('short'),
  intValue: to('int'),
  longValue: to('long'),
  floatValue: to('float'),
  doubleValue: to('double'),
  isNaN: (self) => Number.isNaN(asDouble(self)),
  isInfinite: (self) => Math.abs(asDouble(self)) === Infinity,
});

export const BOOLEAN = new JavaType(['Boolean']).define<boolean>({ booleanValue: (self) => self });

const NUMBER_CHARS_MAX = 1100;
const REAL = /^[-+]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?[fFdD]?)$/;

function notANumber(text: string): Thrown {
  return new Thrown('NumberFormatException', `For input string: "${text.slice(0, NUMBER_CHARS_MAX)}"`);
}

function parseWhole(text: string, radix: number, bits: number): bigint {
  const digits = [...text.slice(0, NUMBER_CHARS_MAX).replace(/^[-+]/, '')].map((digit) => parseInt(digit, radix));
  meter.step(digits.length * 4);
  if (digits.length === 0 || text.length > NUMBER_CHARS_MAX || digits.some(Number.isNaN)) throw notANumber(text);
  const magnitude = digits.reduce((total, digit) => total * BigInt(radix) + BigInt(digit), 0n);
  const value = text.startsWith('-') ? -magnitude : magnitude;
  if (BigInt.asIntN(bits, value) !== value) throw notANumber(text);
  return value;
}

function parseReal(text: string): Value {
  meter.step(text.length);
  if (!REAL.test(text.trim())) throw notANumber(text);
  return new Double(parseFloat(text));
}

function sharedMethods(type: string, parse: (text: Value) => Value): Statics['methods'] {
  const cast = castTo(type, false);
  return {
    valueOf: (value: Value) => (typeof value === 'string' ? parse(value) : cast(value)),
    toString: (value: Value) => toText(cast(value)),
    compare: (a, b) => compare(cast(a), cast(b)),
    sum: (a, b) => BINARY['+'](cast(a), cast(b)),
    max: (a, b) => cast(compare(a, b) >= 0 ? a : b),
    min: (a, b) => cast(compare(a, b) <= 0 ? a : b),
  };
}

function wholeClass(type: string, parser: string, bits: number): () => Statics {
  const box = (value: bigint): Value => to(type)(longOf(value));
  const parseIn: Lambda = (text, radix) => box(parseWhole(asString(text), asInt(radix), bits));
  const parse = (text: Value): Value => parseIn(text, 10);
  const unsigned = (value: Value): bigint =>
    BigInt.asUintN(bits, BigInt(exactly(castTo('long', false)(value) as JavaNumber)));
  return () => ({
    constants: { MAX_VALUE: box(2n ** BigInt(bits - 1) - 1n), MIN_VALUE: box(-(2n ** BigInt(bits - 1))) },
    methods: {
      ...sharedMethods(type, parse),
      [parser]: [parse, parseIn],
      toHexString: (value) => unsigned(value).toString(16),
      toBinaryString: (value) => unsigned(value).toString(2),
      bitCount: (value) => unsigned(value).toString(2).replaceAll('0', '').length,
    },
  });
}

function realClass(
  type: string,
  parser: string,
  Box: typeof Double | typeof Float,
  [min, max]: [number, number],
): () => Statics {
  const parse = (text: Value): Value => to(type)(parseReal(asString(text)));
  return () => ({
    constants: {
      MAX_VALUE: new Box(max),
      MIN_VALUE: new Box(min),
      NaN: new Box(NaN),
      POSITIVE_INFINITY: new Box(Infinity),
      NEGATIVE_INFINITY: new Box(-Infinity),
    },
    methods: {
      ...sharedMethods(type, parse),
      [parser]: parse,
      isNaN: (value) => Number.isNaN(asDouble(value)),
      isFinite: (value) => Number.isFinite(asDouble(value)),
      isInfinite: (value) => Math.abs(asDouble(value)) === Infinity,
    },
  });
}

const letterOf = (char: Value): string => String.fromCharCode(asInt(char));
const isOf =
  (category: RegExp): Lambda =>
  (char) =>
    category.test(letterOf(char));
const parseBoolean = (text: Value): Value => toText(text).toLowerCase() === 'true';

export const NUMBER_CLASSES: Classes = {
  ...withoutStatics('Number'),
  Byte: wholeClass('byte', 'parseByte', 8),
  Short: wholeClass('short', 'parseShort', 16),
  Integer: wholeClass('int', 'parseInt', 32),
  Long: wholeClass('long', 'parseLong', 64),
  Float: realClass('float', 'parseFloat', Float, [2 ** -149, (2 - 2 ** -23) * 2 ** 127]),
  Double: realClass('double', 'parseDouble', Double, [Number.MIN_VALUE, Number.MAX_VALUE]),
  Boolean: () => ({
    constants: { TRUE: true, FALSE: false },
    methods: {
      parseBoolean,
      valueOf: parseBoolean,
      toString: (value: Value) => toText(value),
      compare: (a, b) => compare(a, b),
    },
  }),
  Character: () => ({
    methods: {
      isDigit: isOf(/\p{Nd}/u),
      isLetter: isOf(/\p{L}/u),
      isLetterOrDigit: isOf(/[\p{L}\p{Nd}]/u),
      isUpperCase: isOf(/\p{Uppercase}/u),
      isLowerCase: isOf(/\p{Lowercase}/u),
      isWhitespace: isOf(/\s/),
      toUpperCase: (char) => new Char(letterOf(char).toUpperCase().charCodeAt(0)),
      toLowerCase: (char) => new Char(letterOf(char).toLowerCase().charCodeAt(0)),
      toString: (char: Value) => letterOf(char),
    },
  }),
};
