import { outOfBounds, Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asInt, asItems, asLambda } from '../values/casts.js';
import { compare, equals } from '../values/comparison.js';
import { Dictionary, readOnly } from '../values/dictionary.js';
import { JavaType } from '../values/java-type.js';
import { toText } from '../values/text.js';
import type { Value } from '../values/value.js';
import { COLLECTION, contains, copyOf, JavaIterator } from './collections.js';
import { type Order, orderOf, predicateOf } from './comparators.js';
import { type Classes, type Statics, withoutStatics } from './statics.js';

export function writable(list: Value[]): Value[] {
  if (Object.isFrozen(list)) throw readOnly();
  return list;
}

/** `slack` is 1 where the end of the list is a place too. */
function placeIn(list: Value[], index: Value, slack = 0): number {
  const place = asInt(index);
  if (place < 0 || place >= list.length + slack) throw outOfBounds(place, list.length);
  return place;
}

function insert(list: Value[], place: number, items: readonly Value[]): boolean {
  meter.allocateElements(items.length);
  meter.step(list.length - place);
  const tail = writable(list).splice(place);
  for (const item of items) list.push(item);
  for (const item of tail) list.push(item);
  return items.length > 0;
}

function removeAt(list: Value[], index: Value): Value {
  meter.step(list.length >>> 3);
  return writable(list).splice(placeIn(list, index), 1)[0];
}

/** Returns whether the length changed. */
function refill(list: Value[], items: readonly Value[]): boolean {
  const { length } = writable(list);
  meter.step(length);
  list.length = items.length;
  items.forEach((item, i) => (list[i] = item));
  return length !== items.length;
}

function removeIf(list: Value[], test: (item: Value) => boolean): boolean {
  return refill(
    list,
    list.filter((item) => !test(item)),
  );
}

function sort(list: Value, order: Order): null {
  writable(asItems(list)).sort(order);
  return null;
}

function extreme(collection: Value, order: Order, sign: number): Value {
  const items = asItems(collection);
  if (items.length === 0) throw new Thrown('NoSuchElementException', 'the collection is empty');
  return items.reduce((best, item) => (sign * order(item, best) > 0 ? item : best));
}

export const LIST = new JavaType(['List'])
  .define<Value[]>({
    getLength: (self) => self.length,
    get: (self, index) => self[placeIn(self, index)],
    set: (self, index, item) => writable(self).splice(placeIn(self, index), 1, item)[0],
    add: [
      (self, item) => insert(self, self.length, [item]),
      (self, index, item) => void insert(self, placeIn(self, index, 1), [item]),
    ],
    addAll: [
      (self, items) => insert(self, self.length, copyOf(items)),
      (self, index, items) => insert(self, placeIn(self, index, 1), copyOf(items)),
    ],
    remove: (self, index) => removeAt(self, index),
    removeIf: (self, test) => removeIf(self, predicateOf(test)),
    removeAll: (self, others) => removeIf(self, (item) => contains(asItems(others), item)),
    retainAll: (self, others) => removeIf(self, (item) => !contains(asItems(others), item)),
    replaceAll: (self, mapper) =>
      void refill(
        self,
        self.map((item) => asLambda(mapper)(item)),
      ),
    clear: (self) => void refill(self, []),
    indexOf: (self, wanted) => self.findIndex((item) => equals(item, wanted)),
    lastIndexOf: (self, wanted) => self.findLastIndex((item) => equals(item, wanted)),
    subList: (self, from, to) => copyOf(self.slice(placeIn(self, from, 1), placeIn(self, to, 1))),
    sort: (self, comparator) => sort(self, orderOf(comparator)),
    iterator: (self) => new JavaIterator(copyOf(self), (index) => removeAt(self, index)),
    clone: (self) => copyOf(self),
  })
  .borrow<Value[]>(COLLECTION, (self) => self);

const constructors = (): Statics => ({
  methods: { new: [() => copyOf([]), (from) => copyOf(typeof from === 'number' ? [] : from)] },
});

export const LIST_CLASSES: Classes = {
  ...withoutStatics('List Collection Iterable Iterator'),
  ArrayList: constructors,
  LinkedList: constructors,
  Arrays: () => ({ methods: { asList: (array) => copyOf(array), toString: (array: Value) => toText(asItems(array)) } }),
  Collections: () => ({
    methods: {
      emptyList: () => [],
      emptyMap: () => new Dictionary(),
      singletonList: (item) => copyOf([item]),
      sort: [(list) => sort(list, compare), (list, comparator) => sort(list, orderOf(comparator))],
      reverse(list) {
        refill(asItems(list), asItems(list).toReversed());
        return null;
      },
      reverseOrder: () => (a, b) => compare(b, a),
      max: [(items) => extreme(items, compare, 1), (items, comparator) => extreme(items, orderOf(comparator), 1)],
      min: [(items) => extreme(items, compare, -1), (items, comparator) => extreme(items, orderOf(comparator), -1)],
      frequency: (items, wanted) => asItems(items).filter((item) => equals(item, wanted)).length,
      disjoint: (items, others) => !asItems(items).some((item) => contains(asItems(others), item)),
    },
  }),
};
