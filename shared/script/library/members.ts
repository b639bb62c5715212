// `a.b()`, `a.b` and `a[b]`. Each place in a script remembers the method that it found for the last type that it met.
import { badArgument, nullPointer, outOfBounds } from '../errors.js';
import { asInt, typeNameOf } from '../values/casts.js';
import { Dictionary } from '../values/dictionary.js';
import type { JavaType, Method } from '../values/java-type.js';
import { Native, type Value } from '../values/value.js';
import { JavaArray } from './arrays.js';
import { LAMBDA } from './comparators.js';
import { LIST, writable } from './lists.js';
import { MAP } from './maps.js';
import { BOOLEAN, NUMBER } from './numbers.js';
import { OBJECT } from './objects.js';
import { STRING } from './strings.js';

function typeOf(value: Exclude<Value, null>): JavaType {
  if (value instanceof Native) return value.type;
  if (typeof value === 'string') return STRING;
  if (value instanceof Dictionary) return MAP;
  if (Array.isArray(value)) return LIST;
  if (typeof value === 'function') return LAMBDA;
  return typeof value === 'boolean' ? BOOLEAN : NUMBER;
}

function remembering(
  find: (type: JavaType) => Method<Value> | undefined,
): (self: Exclude<Value, null>) => Method<Value> | undefined {
  let lastType: JavaType | undefined;
  let found: Method<Value> | undefined;
  return (self) => {
    const type = typeOf(self);
    if (type !== lastType) [lastType, found] = [type, find(type)];
    return found;
  };
}

export function methodCaller(name: string, arity: number): (self: Value, args: Value[]) => Value {
  const methodOf = remembering((type) => type.method(name, arity) ?? OBJECT.method(name, arity));
  return (self, args) => {
    if (self === null) throw nullPointer(`cannot access method/field [${name}] from a null def reference`);
    const method = methodOf(self);
    if (method === undefined) throw badArgument(`dynamic method [${typeNameOf(self)}, ${name}/${arity}] not found`);
    return (arity === 0 ? method(self) : method(self, ...args)) ?? null;
  };
}

/** `a.b` is `a.getB()` or `a.isB()` if there is such a method, and else `a['b']`. */
export function fieldReader(name: string, nullSafe: boolean): (owner: Value) => Value {
  const property = name[0].toUpperCase() + name.slice(1);
  const getterOf = remembering((type) => type.method(`get${property}`, 0) ?? type.method(`is${property}`, 0));
  return (owner) => {
    if (owner === null) {
      if (nullSafe) return null;
      throw nullPointer(`cannot access method/field [${name}] from a null def reference`);
    }
    const getter = getterOf(owner);
    if (getter !== undefined) return getter(owner) ?? null;
    if (owner instanceof Dictionary) return owner.get(name);
    if (/^\d+$/.test(name)) return readIndex(owner, Number(name));
    if (owner instanceof Native && owner.lookUp !== undefined && owner.items === undefined) return owner.lookUp(name);
    throw badArgument(`dynamic getter [${typeNameOf(owner)}, ${name}] not found`);
  };
}

export function readIndex(owner: Value, key: Value): Value {
  if (owner instanceof Native && owner.lookUp !== undefined) return owner.lookUp(key);
  if (owner instanceof Dictionary) return owner.get(key);
  const elements = elementsOf(owner, key);
  return elements[positionIn(elements, key)];
}

export function writeIndex(owner: Value, key: Value, value: Value, mayNarrow: boolean): void {
  if (owner instanceof Dictionary) return owner.set(key, value);
  const elements = writable(elementsOf(owner, key));
  elements[positionIn(elements, key)] = owner instanceof JavaArray ? owner.admit(value, mayNarrow) : value;
}

function elementsOf(owner: Value, key: Value): Value[] {
  if (Array.isArray(owner)) return owner;
  if (owner instanceof JavaArray) return owner.items();
  const member = typeof key === 'string' ? `method/field [${key}]` : 'an element';
  if (owner === null) throw nullPointer(`cannot access ${member} from a null def reference`);
  throw badArgument(`Attempting to address a non-array type [${typeNameOf(owner)}] as an array.`);
}

/** A negative index counts from the end. */
function positionIn({ length }: Value[], key: Value): number {
  const index = asInt(key);
  if (index < -length || index >= length) throw outOfBounds(index, length);
  return index < 0 ? index + length : index;
}
