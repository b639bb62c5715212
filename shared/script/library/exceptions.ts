import { hasType } from '#shared/errors/error.js';
import { badArgument, Thrown } from '../errors.js';
import { JavaType } from '../values/java-type.js';
import { toText } from '../values/text.js';
import { Native, type Value } from '../values/value.js';
import type { Classes } from './statics.js';

/** Each class, and the one that it extends. What is not here, such as a limit's error, cannot be caught. */
const PARENTS = new Map<string, string | undefined>([
  ['Exception', undefined],
  ['ParseException', 'Exception'],
  ['RuntimeException', 'Exception'],
  ['ArithmeticException', 'RuntimeException'],
  ['ClassCastException', 'RuntimeException'],
  ['DateTimeException', 'RuntimeException'],
  ['DateTimeParseException', 'DateTimeException'],
  ['IllegalArgumentException', 'RuntimeException'],
  ['NumberFormatException', 'IllegalArgumentException'],
  ['IllegalStateException', 'RuntimeException'],
  ['IndexOutOfBoundsException', 'RuntimeException'],
  ['StringIndexOutOfBoundsException', 'IndexOutOfBoundsException'],
  ['NoSuchElementException', 'RuntimeException'],
  ['NullPointerException', 'RuntimeException'],
  ['UnsupportedOperationException', 'RuntimeException'],
]);

function lineageOf(name: string | undefined): string[] {
  return name === undefined ? [] : [name, ...lineageOf(PARENTS.get(name))];
}

const TYPES = new Map(
  [...PARENTS.keys()].map((name) => [
    name,
    new JavaType(lineageOf(name)).define<JavaException>({ getMessage: ({ thrown }) => thrown.message }),
  ]),
);

export class JavaException extends Native {
  constructor(readonly thrown: Thrown) {
    super();
  }

  get type(): JavaType {
    return TYPES.get(this.thrown.javaClass) as JavaType;
  }

  override text(): string {
    return `${this.thrown.javaClass}: ${this.thrown.message}`;
  }
}

/** Undefined for what is not the script's doing, such as a cancellation. */
export function asThrown(error: unknown): Thrown | undefined {
  if (error instanceof Thrown) return error;
  if (error instanceof RangeError) return new Thrown('PainlessError', error.message);
  return hasType(error, 'illegal_argument_exception', 'parse_exception') ? badArgument(error.message) : undefined;
}

/** Null if no script may catch it. */
export function caught(thrown: Thrown | undefined): JavaException | null {
  return thrown !== undefined && TYPES.has(thrown.javaClass) ? new JavaException(thrown) : null;
}

export const EXCEPTION_CLASSES: Classes = Object.fromEntries(
  [...PARENTS.keys()].map((name) => {
    const make = (message: Value): Value => new JavaException(new Thrown(name, toText(message)));
    return [name, () => ({ methods: { new: [make, () => make('')] } })];
  }),
);
