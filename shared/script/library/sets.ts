import { meter } from '../meter.js';
import { asItems } from '../values/casts.js';
import { Dictionary } from '../values/dictionary.js';
import { JavaType } from '../values/java-type.js';
import { Native, type Value } from '../values/value.js';
import { COLLECTION, contains, copyOf, JavaIterator } from './collections.js';
import { predicateOf } from './comparators.js';
import { type Classes, type Statics, withoutStatics } from './statics.js';

/** A set, or a view of a map's keys, values or entries. Removing from a view removes from the map. */
export class JavaSet extends Native {
  /** Without `itemOf` the items are the keys. */
  constructor(
    readonly map: Dictionary,
    private readonly itemOf?: (key: Value, value: Value) => Value,
  ) {
    super();
  }

  get type(): JavaType {
    return this.itemOf === undefined ? SET : VIEW;
  }

  override items(): Value[] {
    return this.map.entries().map(([key, value]) => (this.itemOf === undefined ? key : this.itemOf(key, value)));
  }

  override equals(other: Value): boolean {
    return (
      other instanceof JavaSet && other.map.size === this.map.size && other.items().every((item) => this.map.has(item))
    );
  }

  add(item: Value): boolean {
    const isNew = !this.map.has(item);
    this.map.set(item, true);
    return isNew;
  }

  removeIf(test: (item: Value) => boolean): boolean {
    const keys = this.map.keys();
    return this.items().filter((item, i) => test(item) && this.map.delete(keys[i])).length > 0;
  }
}

const VIEW = new JavaType(['Collection', 'Set', 'Iterable'])
  .define<JavaSet>({
    size: ({ map }) => map.size,
    isEmpty: ({ map }) => map.size === 0,
    clear: (self) => void self.removeIf(() => true),
    removeIf: (self, test) => self.removeIf(predicateOf(test)),
    removeAll: (self, others) => self.removeIf((item) => contains(asItems(others), item)),
    retainAll: (self, others) => self.removeIf((item) => !contains(asItems(others), item)),
    iterator(self) {
      const keys = self.map.keys();
      return new JavaIterator(copyOf(self), (index) => self.map.delete(keys.splice(index, 1)[0]));
    },
  })
  .borrow<JavaSet>(COLLECTION, (self) => self.items());

const SET = new JavaType(['HashSet', 'Set', 'LinkedHashSet', 'TreeSet', 'Collection', 'Iterable'])
  .define<JavaSet>({
    add: (self, item) => self.add(item),
    addAll: (self, items) => asItems(items).filter((item) => self.add(item)).length > 0,
    contains: ({ map }, item) => map.has(item),
    remove: ({ map }, item) => map.delete(item),
  })
  .borrow<JavaSet>(VIEW, (self) => self);

function setOf(items: Value, isSorted: boolean): JavaSet {
  meter.allocateElements(8);
  const set = new JavaSet(new Dictionary(isSorted));
  for (const item of typeof items === 'number' ? [] : asItems(items)) set.add(item);
  return set;
}

export function hashSetOf(items: Value): JavaSet {
  return setOf(items, false);
}

function constructors(isSorted: boolean): () => Statics {
  return () => ({ methods: { new: [() => setOf([], isSorted), (items) => setOf(items, isSorted)] } });
}

export const SET_CLASSES: Classes = {
  ...withoutStatics('Set'),
  HashSet: constructors(false),
  LinkedHashSet: constructors(false),
  TreeSet: constructors(true),
};
