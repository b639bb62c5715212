import { PleiadError } from '#shared/errors/error.js';

/** An option of one aggregation is unknown, or has a value that it does not take. */
export function invalidOption(reason: string): PleiadError {
  return new PleiadError(400, 'x_content_parse_exception', reason);
}

/** The options are sound, but do not fit the fields or each other. */
export function cannotExecute(reason: string): PleiadError {
  return new PleiadError(400, 'aggregation_execution_exception', reason);
}
