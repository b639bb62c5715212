import { cancelled } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Cancellation } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';
import { pause } from './throttle.js';

const FIRST_DELAY_MS = 500;
/** With delays that double, about eight minutes in all. */
const RETRIES_MAX = 10;

/** A full queue drains. A request that is too large, which is a 429 too, stays so. */
export function isOverload(error: unknown): boolean {
  if (!(error instanceof PleiadError) || error.status !== 429) return false;
  return (error.cause ?? error).type !== 'circuit_breaking_exception';
}

/** Repeats work that a busy node has refused. */
export class Retries {
  count = 0;

  constructor(
    private readonly clock: Clock,
    private readonly cancellation: Cancellation,
  ) {}

  async run<Result>(attempt: (isLast: boolean) => Promise<Result>): Promise<Result> {
    for (let retry = 0; ; retry++) {
      try {
        return await attempt(retry === RETRIES_MAX);
      } catch (error) {
        if (retry === RETRIES_MAX || !isOverload(error)) throw error;
      }
      this.count++;
      await pause(this.clock, FIRST_DELAY_MS * 2 ** retry, this.cancellation).over;
      if (this.cancellation.cancelled) throw cancelled();
    }
  }
}
