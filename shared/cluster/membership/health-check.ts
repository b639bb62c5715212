// Leader and followers check each other in the same way. A call is always open, so a process that dies is missed at
// once, and one that freezes within about four seconds.
import { hasType } from '../../errors/error.js';

const HOLD_MS = 500;
const TIMEOUT_MS = 2100;
/** One timeout says nothing, since it may be the caller that was paused. */
const TIMEOUTS_MAX = 2;

/** Checks again and again while `isWanted`. Resolves to the error that ended it, if one did. */
export async function checkWhile(
  isWanted: () => boolean,
  check: (holdMs: number, timeoutMs: number) => Promise<unknown>,
): Promise<unknown> {
  for (let timeouts = 0; isWanted();) {
    try {
      await check(timeouts === 0 ? HOLD_MS : 0, TIMEOUT_MS);
      timeouts = 0;
    } catch (error) {
      if (!isSilence(error) || ++timeouts === TIMEOUTS_MAX) return isWanted() ? error : undefined;
    }
  }
  return undefined;
}

export function isSilence(error: unknown): boolean {
  return hasType(error, 'receive_timeout_transport_exception');
}
