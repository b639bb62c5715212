// Painless has one overload for each arity, so `Math.max` and `Math.abs` give doubles even for ints.
import { randomUUID } from 'node:crypto';
import { asDouble, toLong } from '../values/casts.js';
import { charged } from '../values/text.js';
import { Double, type Lambda } from '../values/value.js';
import type { Classes, Statics } from './statics.js';

const UNARY = [
  'abs',
  'acos',
  'asin',
  'atan',
  'cbrt',
  'ceil',
  'cos',
  'cosh',
  'exp',
  'expm1',
  'floor',
  'log',
  'log10',
  'log1p',
  'sin',
  'sinh',
  'sqrt',
  'tan',
  'tanh',
] as const;
const BINARY = ['atan2', 'hypot', 'max', 'min', 'pow'] as const;

function unary(compute: (x: number) => number): Lambda {
  return (x) => new Double(compute(asDouble(x)));
}

function binary(compute: (x: number, y: number) => number): Lambda {
  return (x, y) => new Double(compute(asDouble(x), asDouble(y)));
}

function roundHalfEven(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

const math = (): Statics => ({
  constants: { PI: new Double(Math.PI), E: new Double(Math.E) },
  methods: {
    ...Object.fromEntries(UNARY.map((name) => [name, unary(Math[name])])),
    ...Object.fromEntries(BINARY.map((name) => [name, binary(Math[name])])),
    signum: unary(Math.sign),
    rint: unary(roundHalfEven),
    toDegrees: unary((radians) => radians * (180 / Math.PI)),
    toRadians: unary((degrees) => degrees * (Math.PI / 180)),
    round: (x) => toLong(new Double(Math.round(asDouble(x)))),
    random: () => new Double(Math.random()),
  },
});

export const MATH_CLASSES: Classes = {
  Math: math,
  StrictMath: math,
  UUID: () => ({ methods: { randomUUID: () => charged(randomUUID()) } }),
};
