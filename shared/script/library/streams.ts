// Streams are eager: each stage makes a list.
import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asInt, asItems, asLambda, asString, castTo } from '../values/casts.js';
import { compare } from '../values/comparison.js';
import { Dictionary } from '../values/dictionary.js';
import { JavaType } from '../values/java-type.js';
import { BINARY } from '../values/operators.js';
import { join } from '../values/text.js';
import { Double, Long, Native, type Value } from '../values/value.js';
import { filledArray } from './arrays.js';
import { type Order, orderOf, predicateOf } from './comparators.js';
import { type Classes, withoutStatics } from './statics.js';

export class Stream extends Native {
  /** `zero` is the sum of none, which tells a stream of ints from one of doubles. */
  constructor(
    readonly elements: Value[],
    readonly zero: Value = 0,
  ) {
    super();
    meter.allocateElements(elements.length + 1);
  }

  get type(): JavaType {
    return STREAM;
  }

  with(elements: Value[]): Stream {
    return new Stream(elements, this.zero);
  }

  mapped(mapper: Value, type: string): Stream {
    const [lambda, cast] = [asLambda(mapper), castTo(type, false)];
    return new Stream(
      this.elements.map((item) => cast(lambda(item))),
      cast(0),
    );
  }

  sum(): Value {
    meter.step(this.elements.length);
    return this.elements.reduce((total, item) => BINARY['+'](total, item), this.zero);
  }

  reduced(combine: (a: Value, b: Value) => Value): Optional {
    return new Optional(this.elements.length === 0 ? null : this.elements.reduce((a, b) => combine(a, b)));
  }

  extreme(order: Order, sign: number): Optional {
    return this.reduced((best, item) => (sign * order(item, best) > 0 ? item : best));
  }
}

class Optional extends Native {
  constructor(readonly value: Value) {
    super();
    meter.allocateElements(1);
  }

  get type(): JavaType {
    return OPTIONAL;
  }
}

function present({ value }: Optional): Value {
  if (value === null) throw new Thrown('NoSuchElementException', 'No value present');
  return value;
}

const OPTIONAL = new JavaType(['Optional']).define<Optional>({
  get: present,
  getAsInt: present,
  getAsLong: present,
  getAsDouble: present,
  isPresent: ({ value }) => value !== null,
  orElse: ({ value }, fallback) => value ?? fallback,
  map: ({ value }, mapper) => new Optional(value === null ? null : asLambda(mapper)(value)),
  ifPresent: ({ value }, action) => (value === null ? null : asLambda(action)(value)),
});

function distinct(items: Value): Value[] {
  const seen = new Dictionary();
  for (const item of asItems(items)) seen.set(item, true);
  return seen.keys();
}

function elementsOf(stream: Value): Value[] {
  const elements = stream instanceof Stream ? stream.elements : asItems(stream);
  meter.allocateElements(elements.length);
  return elements;
}

const asCount = (value: Value): number => Math.max(0, asInt(castTo('int', true)(value)));

const STREAM = new JavaType(['Stream']).define<Stream>({
  filter: (self, test) => self.with(self.elements.filter(predicateOf(test))),
  map: (self, mapper) => self.mapped(mapper, 'def'),
  mapToObj: (self, mapper) => self.mapped(mapper, 'def'),
  mapToInt: (self, mapper) => self.mapped(mapper, 'int'),
  mapToLong: (self, mapper) => self.mapped(mapper, 'long'),
  mapToDouble: (self, mapper) => self.mapped(mapper, 'double'),
  flatMap: (self, mapper) => new Stream(self.mapped(mapper, 'def').elements.flatMap(elementsOf)),
  boxed: (self) => self,
  distinct: (self) => self.with(distinct(self.elements)),
  sorted: [
    (self) => self.with(self.elements.toSorted(compare)),
    (self, order) => self.with(self.elements.toSorted(orderOf(order))),
  ],
  limit: (self, count) => self.with(self.elements.slice(0, asCount(count))),
  skip: (self, count) => self.with(self.elements.slice(asCount(count))),
  forEach: (self, action) => void self.mapped(action, 'def'),
  anyMatch: ({ elements }, test) => elements.some(predicateOf(test)),
  allMatch: ({ elements }, test) => elements.every(predicateOf(test)),
  noneMatch: ({ elements }, test) => !elements.some(predicateOf(test)),
  findFirst: ({ elements }) => new Optional(elements[0] ?? null),
  findAny: ({ elements }) => new Optional(elements[0] ?? null),
  count: ({ elements }) => new Long(elements.length),
  sum: (self) => self.sum(),
  average: (self) =>
    new Optional(
      self.elements.length === 0
        ? null
        : BINARY['/'](new Stream(self.elements, new Double(0)).sum(), self.elements.length),
    ),
  min: [(self) => self.extreme(compare, -1), (self, order) => self.extreme(orderOf(order), -1)],
  max: [(self) => self.extreme(compare, 1), (self, order) => self.extreme(orderOf(order), 1)],
  reduce: [
    (self, combine) => self.reduced(asLambda(combine)),
    (self, first, combine) => self.with([first, ...self.elements]).reduced(asLambda(combine)).value,
  ],
  toArray: ({ elements }) => filledArray('def', elements),
  collect: (self, collector) => asLambda(collector)(elementsOf(self).slice()),
});

function toMap(items: Value, keyOf: Value, valueOf: Value): Value {
  const map = new Dictionary();
  for (const item of asItems(items)) {
    const key = asLambda(keyOf)(item);
    if (map.has(key)) throw new Thrown('IllegalStateException', 'Duplicate key');
    map.set(key, asLambda(valueOf)(item));
  }
  return map;
}

export function groupBy(items: Value, keyOf: Value, finish: Value = (group) => group): Value {
  const groups = new Dictionary();
  for (const item of elementsOf(items)) {
    const key = asLambda(keyOf)(item);
    if (!groups.has(key)) groups.set(key, []);
    asItems(groups.get(key)).push(item);
  }
  for (const [key, group] of groups.entries()) groups.set(key, asLambda(finish)(group));
  return groups;
}

/** A collector is a lambda that takes all the elements as a list. */
export function streamClasses(setOf: (items: Value) => Value): Classes {
  return {
    ...withoutStatics('Stream'),
    Optional: () => ({
      methods: {
        of: (value) => new Optional(value),
        ofNullable: (value) => new Optional(value),
        empty: () => new Optional(null),
      },
    }),
    Collectors: () => ({
      methods: {
        toList: () => (items) => items,
        toSet: () => setOf,
        toMap: (keyOf, valueOf) => (items) => toMap(items, keyOf, valueOf),
        joining: [
          () => (items) => join(asItems(items), ''),
          (separator) => (items) => join(asItems(items), asString(separator)),
        ],
        counting: () => (items) => new Long(asItems(items).length),
        groupingBy: [
          (keyOf) => (items) => groupBy(items, keyOf),
          (keyOf, finish) => (items) => groupBy(items, keyOf, finish),
        ],
      },
    }),
  };
}
