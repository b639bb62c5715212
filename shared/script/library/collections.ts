// What lists, sets and a document's values share: Java's read-only methods, and those that Painless adds.
import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asDouble, asItems, asLambda, asString } from '../values/casts.js';
import { equals } from '../values/comparison.js';
import { JavaType } from '../values/java-type.js';
import { join } from '../values/text.js';
import { Double, Native, type Value } from '../values/value.js';
import { filledArray } from './arrays.js';
import { predicateOf } from './comparators.js';
import { groupBy, Stream } from './streams.js';

export function copyOf(collection: Value): Value[] {
  const items = asItems(collection);
  meter.allocateElements(items.length + 1);
  return items.slice();
}

export function contains(items: readonly Value[], wanted: Value): boolean {
  return items.some((item) => equals(item, wanted));
}

function collect(items: Value[], mapper: Value): Value[] {
  const lambda = asLambda(mapper);
  return copyOf(items).map((item) => lambda(item));
}

function sum(items: Value[]): Value {
  meter.step(items.length);
  return new Double(items.reduce<number>((total, item) => total + asDouble(item), 0));
}

export const COLLECTION = new JavaType(['Collection']).define<Value[]>({
  size: (self) => self.length,
  isEmpty: (self) => self.length === 0,
  contains: (self, item) => contains(self, item),
  containsAll: (self, others) => asItems(others).every((item) => contains(self, item)),
  toArray: [(self) => filledArray('def', self), (self, _like) => filledArray('def', self)],
  stream: (self) => new Stream(copyOf(self)),
  iterator: (self) => new JavaIterator(copyOf(self)),
  forEach: (self, action) => void collect(self, action),
  each: (self, action) => void collect(self, action),
  any: (self, test) => self.some(predicateOf(test)),
  every: (self, test) => self.every(predicateOf(test)),
  find: (self, test) => self.find(predicateOf(test)),
  findAll: (self, test) => copyOf(self).filter(predicateOf(test)),
  collect: (self, mapper) => collect(self, mapper),
  sum: [(self) => sum(self), (self, mapper) => sum(collect(self, mapper))],
  groupBy: (self, keyOf) => groupBy(self, keyOf),
  join: (self, separator) => join(self, asString(separator)),
  asList: (self) => copyOf(self),
});

/** Goes through a copy, so the collection may change meanwhile. */
export class JavaIterator extends Native {
  private position = 0;
  private removedCount = 0;
  private canRemove = false;

  /** `removeAt` is given the item's place in the collection as it is by then. */
  constructor(
    private readonly copy: readonly Value[],
    private readonly removeAt?: (index: number, item: Value) => void,
  ) {
    super();
  }

  get type(): JavaType {
    return JavaIterator.TYPE;
  }

  private static readonly TYPE = new JavaType(['Iterator']).define<JavaIterator>({
    hasNext: (self) => self.position < self.copy.length,
    next(self) {
      if (self.position >= self.copy.length) throw new Thrown('NoSuchElementException', 'the iterator is at its end');
      self.canRemove = true;
      return self.copy[self.position++];
    },
    remove(self) {
      if (!self.canRemove || self.removeAt === undefined)
        throw new Thrown('IllegalStateException', 'there is nothing to remove');
      self.canRemove = false;
      self.removeAt(self.position - 1 - self.removedCount++, self.copy[self.position - 1]);
    },
  });
}
