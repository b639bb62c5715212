import { PleiadError } from '../../errors/error.js';

export function unauthenticated(reason: string): PleiadError {
  return new PleiadError(401, 'security_exception', reason);
}

export function forbidden(reason: string): PleiadError {
  return new PleiadError(403, 'security_exception', reason);
}
