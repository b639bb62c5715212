import { PleiadError } from '#shared/errors/error.js';

/** A reason not to start that lies outside the settings. Its message says all that the user needs. */
export function cannotStart(reason: string): PleiadError {
  return new PleiadError(500, 'startup_exception', reason);
}

/** Whether the operating system reported it, as opposed to a bug. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}
