import { PleiadError } from '#shared/errors/error.js';

/** How much of the source an error quotes on each side of its place. */
const CONTEXT_CHARS = 25;

/** A Java throwable. It is no `Error`, so that a script which catches many pays for no stack trace. */
export class Thrown {
  constructor(
    readonly javaClass: string,
    readonly message: string,
  ) {}
}

/** A fault in the source, at an offset. */
export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly at: number,
  ) {
    super(message);
  }
}

export function badArgument(message: string): Thrown {
  return new Thrown('IllegalArgumentException', message);
}

export function outOfBounds(index: number, length: number): Thrown {
  return new Thrown('IndexOutOfBoundsException', `Index ${index} out of bounds for length ${length}`);
}

export function nullPointer(message: string): Thrown {
  return new Thrown('NullPointerException', message);
}

export function compileError(source: string, { message, at }: SyntaxFault): PleiadError {
  return scriptException('compile error', source, at, badArgument(message));
}

/** `script_stack` and `position` are JSON, which the gateway unfolds. */
export function scriptException(reason: string, source: string, offset: number, thrown: Thrown): PleiadError {
  const start = Math.max(0, offset - CONTEXT_CHARS);
  const end = Math.min(source.length, offset + CONTEXT_CHARS);
  const before = (start > 0 ? '... ' : '') + source.slice(start, offset);
  const after = source.slice(offset, end) + (end < source.length ? ' ...' : '');
  const details = {
    script_stack: JSON.stringify([before + after, `${' '.repeat(before.length)}^---- HERE`]),
    script: source,
    lang: 'painless',
    position: JSON.stringify({ offset, start, end }),
  };
  const type = thrown.javaClass.replace(/(?<!^)[A-Z]/g, '_$&').toLowerCase();
  return new PleiadError(400, 'script_exception', reason, {
    details,
    cause: new PleiadError(400, type, thrown.message),
  });
}
