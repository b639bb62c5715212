// Every type that a script can name.
import { once } from '#shared/runtime/once.js';
import type { Lambda, Value } from '../values/value.js';
import { COMPARATOR_CLASSES } from './comparators.js';
import { DATE_CLASSES } from './dates.js';
import { EXCEPTION_CLASSES } from './exceptions.js';
import { LIST_CLASSES } from './lists.js';
import { MAP_CLASSES } from './maps.js';
import { MATH_CLASSES } from './math.js';
import { MOVING_CLASSES } from './moving-functions.js';
import { NUMBER_CLASSES } from './numbers.js';
import { OBJECT_CLASSES } from './objects.js';
import { PROCESSOR_CLASSES } from './processors.js';
import { REGEX_CLASSES } from './regex.js';
import { hashSetOf, SET_CLASSES } from './sets.js';
import { type Classes, withoutStatics } from './statics.js';
import { streamClasses } from './streams.js';
import { STRING_CLASSES } from './strings.js';
import { TIME_CLASSES } from './time.js';

const ALL: Classes = {
  ...withoutStatics('def void boolean byte short char int long float double GeoPoint BytesRef'),
  ...COMPARATOR_CLASSES,
  ...DATE_CLASSES,
  ...EXCEPTION_CLASSES,
  ...LIST_CLASSES,
  ...MAP_CLASSES,
  ...MATH_CLASSES,
  ...MOVING_CLASSES,
  ...NUMBER_CLASSES,
  ...OBJECT_CLASSES,
  ...PROCESSOR_CLASSES,
  ...REGEX_CLASSES,
  ...SET_CLASSES,
  ...streamClasses(hashSetOf),
  ...STRING_CLASSES,
  ...TIME_CLASSES,
};

const classes = new Map(Object.entries(ALL).map(([name, make]) => [name, once(make)]));

export function isTypeName(word: string): boolean {
  return classes.has(word);
}

export function constantOf(type: string, name: string): Value | undefined {
  const { constants = {} } = classes.get(type)?.() ?? {};
  return Object.hasOwn(constants, name) ? constants[name] : undefined;
}

export function staticMethodOf(type: string, name: string, arity: number): Lambda | undefined {
  const { methods = {} } = classes.get(type)?.() ?? {};
  return Object.hasOwn(methods, name) ? [methods[name]].flat().find((method) => method.length === arity) : undefined;
}
