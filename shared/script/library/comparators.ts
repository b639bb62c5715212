// Lambdas are called, and comparators combined, through the methods of Java's functional interfaces.
import { meter } from '../meter.js';
import { asBoolean, asDouble, asLambda } from '../values/casts.js';
import { compare } from '../values/comparison.js';
import { JavaType } from '../values/java-type.js';
import type { Lambda, Value } from '../values/value.js';
import { type Classes, withoutStatics } from './statics.js';

export type Order = (a: Value, b: Value) => number;

/** Null stands for the natural order. */
export function orderOf(comparator: Value): Order {
  if (comparator === null) return compare;
  const lambda = asLambda(comparator);
  return (a, b) => Math.sign(asDouble(lambda(a, b))) | 0;
}

export function predicateOf(value: Value): (item: Value) => boolean {
  const lambda = asLambda(value);
  return (item) => asBoolean(lambda(item));
}

/** A comparator may be built of itself many times over, so each level is charged for. */
function comparator(order: Order): Lambda {
  meter.allocateElements(4);
  return (a = null, b = null) => {
    meter.step(2);
    return order(a, b);
  };
}

function reversed(order: Order): Lambda {
  return comparator((a, b) => order(b, a));
}

function comparing(keyOf: Value, order: Order = compare): Lambda {
  const key = asLambda(keyOf);
  return comparator((a, b) => order(key(a), key(b)));
}

export const LAMBDA = new JavaType(['Function']).define<Lambda>({
  apply: [(self, a) => self(a), (self, a, b) => self(a, b)],
  test: (self, a) => self(a),
  accept: (self, a) => self(a),
  get: (self) => self(),
  compare: (self, a, b) => self(a, b),
  reversed: (self) => reversed(orderOf(self)),
  thenComparing: (self, next) => comparator((a, b) => orderOf(self)(a, b) || orderOf(next)(a, b)),
});

export const COMPARATOR_CLASSES: Classes = {
  ...withoutStatics('BiFunction Predicate Consumer Supplier'),
  Function: () => ({
    methods: {
      identity:
        () =>
        (value = null) =>
          value,
    },
  }),
  Comparator: () => ({
    methods: {
      naturalOrder: () => comparator(compare),
      reverseOrder: () => reversed(compare),
      comparing: [(key) => comparing(key), (key, order) => comparing(key, orderOf(order))],
      comparingInt: (key) => comparing(key),
      comparingLong: (key) => comparing(key),
      comparingDouble: (key) => comparing(key),
    },
  }),
};
