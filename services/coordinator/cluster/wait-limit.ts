const DEFAULT_MS = 30_000;
const LONGEST_MS = 24 * 3_600_000;

/** How long a request's timeout lets it wait. A negative one asks for no limit, and gets the longest there is. */
export function waitLimitMs(timeoutMs = DEFAULT_MS): number {
  return timeoutMs < 0 ? LONGEST_MS : Math.min(timeoutMs, LONGEST_MS);
}
