import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { typeNameOf } from './casts.js';
import { compare } from './comparison.js';
import { toText } from './text.js';
import type { Value } from './value.js';

/** A Java map. It keeps its keys in the order of insertion, unless it is sorted. */
export class Dictionary {
  private readonly byKey = new Map<Value, Value>();
  /** The first of each group of equal keys that are objects, which a JavaScript map would tell apart. */
  private representatives: Map<string, Value> | undefined;
  isReadOnly = false;

  constructor(private readonly isSorted = false) {}

  get size(): number {
    return this.byKey.size;
  }

  has(key: Value): boolean {
    return this.byKey.has(this.representative(key));
  }

  get(key: Value): Value {
    return this.byKey.get(this.representative(key)) ?? null;
  }

  set(key: Value, value: Value): void {
    if (this.isReadOnly) throw readOnly();
    const known = this.representative(key);
    if (this.byKey.has(known)) return void this.byKey.set(known, value);
    meter.allocateElements(2);
    this.supply(key, value);
  }

  /** Adds a member that comes from outside the script, and so is not charged to it. */
  supply(key: Value, value: Value): void {
    if (typeof key === 'object' && key !== null) (this.representatives ??= new Map()).set(identityOf(key), key);
    this.byKey.set(key, value);
  }

  delete(key: Value): boolean {
    if (this.isReadOnly) throw readOnly();
    return this.byKey.delete(this.representative(key));
  }

  /** A copy, so the map may change while a loop goes through it. */
  entries(): [Value, Value][] {
    meter.step(this.size);
    const entries = [...this.byKey];
    return this.isSorted ? entries.sort(([a], [b]) => compare(a, b)) : entries;
  }

  forEachValue(visit: (value: Value) => void): void {
    this.byKey.forEach((value) => visit(value));
  }

  keys(): Value[] {
    return this.entries().map(([key]) => key);
  }

  private representative(key: Value): Value {
    if (typeof key === 'string') meter.step(key.length >>> 4);
    if (typeof key !== 'object' || key === null) return key;
    return this.representatives?.get(identityOf(key)) ?? key;
  }
}

function identityOf(key: Value): string {
  return `${typeNameOf(key)} ${toText(key)}`;
}

export function readOnly(): Thrown {
  return new Thrown('UnsupportedOperationException', 'this collection cannot be changed');
}
