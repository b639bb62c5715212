import { badArgument } from '../errors.js';
import { meter } from '../meter.js';
import { castTo, defaultOf } from '../values/casts.js';
import { JavaType } from '../values/java-type.js';
import { Native, type Value } from '../values/value.js';

const DIMENSIONS_MAX = 8;
/** Bounded, as the classes and the dimensions are. */
const types = new Map<string, JavaType>();

/** Unlike a list it has a fixed length, and its elements a type. */
export class JavaArray extends Native {
  constructor(
    private readonly elementType: string,
    private readonly elements: Value[],
  ) {
    super();
  }

  get type(): JavaType {
    let type = types.get(this.elementType);
    if (type !== undefined) return type;
    type = new JavaType([`${this.elementType}[]`, 'def[]', 'Object[]']);
    types.set(this.elementType, type);
    return type.define<JavaArray>({ getLength: ({ elements }) => elements.length });
  }

  override items(): Value[] {
    return this.elements;
  }

  admit(value: Value, mayNarrow: boolean): Value {
    return castTo(this.elementType, mayNarrow)(value);
  }
}

export function filledArray(elementType: string, items: readonly Value[]): JavaArray {
  if (elementType.split('[').length > DIMENSIONS_MAX)
    throw badArgument(`an array has at most [${DIMENSIONS_MAX}] dimensions`);
  meter.allocateElements(items.length + 2);
  const cast = castTo(elementType, false);
  return new JavaArray(elementType, items.map(cast));
}

export function sizedArray(type: string, [size, ...inner]: readonly number[]): JavaArray {
  if (size < 0) throw badArgument(`an array cannot have the length [${size}]`);
  meter.allocateElements(size);
  const element = (): Value => (inner.length === 0 ? defaultOf(type) : sizedArray(type, inner));
  return filledArray(type + '[]'.repeat(inner.length), Array.from({ length: size }, element));
}
