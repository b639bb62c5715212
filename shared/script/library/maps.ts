import { meter } from '../meter.js';
import { asLambda, asMap } from '../values/casts.js';
import { equals } from '../values/comparison.js';
import { Dictionary } from '../values/dictionary.js';
import { JavaType } from '../values/java-type.js';
import { join } from '../values/text.js';
import { Native, type Value } from '../values/value.js';
import { JavaSet } from './sets.js';
import { type Classes, type Statics, withoutStatics } from './statics.js';

class Entry extends Native {
  constructor(
    readonly map: Dictionary,
    readonly key: Value,
    readonly value: Value,
  ) {
    super();
  }

  get type(): JavaType {
    return ENTRY;
  }

  override text(): string {
    return join([this.key, this.value], '=');
  }
}

const ENTRY = new JavaType(['Map.Entry']).define<Entry>({
  getKey: ({ key }) => key,
  getValue: ({ value }) => value,
  setValue: ({ map, key }, value) => put(map, key, value),
});

/** Returns the old value. */
function put(map: Dictionary, key: Value, value: Value): Value {
  const old = map.get(key);
  map.set(key, value);
  return old;
}

function putAll(map: Dictionary, other: Value): Dictionary {
  for (const [key, value] of asMap(other).entries()) map.set(key, value);
  return map;
}

/** Null removes the key. Returns the new value. */
function settle(map: Dictionary, key: Value, value: Value): Value {
  if (value === null) map.delete(key);
  else map.set(key, value);
  return value;
}

export const MAP = new JavaType(['Map']).define<Dictionary>({
  size: (self) => self.size,
  isEmpty: (self) => self.size === 0,
  get: (self, key) => self.get(key),
  getOrDefault: (self, key, fallback) => (self.has(key) ? self.get(key) : fallback),
  containsKey: (self, key) => self.has(key),
  containsValue: (self, wanted) => self.entries().some(([, value]) => equals(value, wanted)),
  put: (self, key, value) => put(self, key, value),
  putAll: (self, other) => void putAll(self, other),
  putIfAbsent: (self, key, value) => self.get(key) ?? put(self, key, value),
  replace: (self, key, value) => (self.has(key) ? put(self, key, value) : null),
  replaceAll: (self, mapper) => self.entries().forEach(([key, value]) => self.set(key, asLambda(mapper)(key, value))),
  remove(self, key) {
    const old = self.get(key);
    self.delete(key);
    return old;
  },
  clear: (self) => self.keys().forEach((key) => self.delete(key)),
  compute: (self, key, mapper) => settle(self, key, asLambda(mapper)(key, self.get(key))),
  computeIfAbsent: (self, key, mapper) => self.get(key) ?? settle(self, key, asLambda(mapper)(key)),
  computeIfPresent: (self, key, mapper) =>
    self.get(key) === null ? null : settle(self, key, asLambda(mapper)(key, self.get(key))),
  merge: (self, key, value, mapper) =>
    settle(self, key, self.get(key) === null ? value : asLambda(mapper)(self.get(key), value)),
  forEach: (self, action) => self.entries().forEach(([key, value]) => asLambda(action)(key, value)),
  keySet: (self) => new JavaSet(self),
  values: (self) => new JavaSet(self, (_, value) => value),
  entrySet: (self) => new JavaSet(self, (key, value) => new Entry(self, key, value)),
  clone: (self) => putAll(new Dictionary(), self),
});

function constructors(isSorted: boolean): () => Statics {
  const empty = (): Dictionary => {
    meter.allocateElements(8);
    return new Dictionary(isSorted);
  };
  return () => ({ methods: { new: [empty, (from) => (typeof from === 'number' ? empty() : putAll(empty(), from))] } });
}

export const MAP_CLASSES: Classes = {
  ...withoutStatics('Map Map.Entry'),
  HashMap: constructors(false),
  LinkedHashMap: constructors(false),
  TreeMap: constructors(true),
};
