import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 25;

/** Repeats `attempt` until it does not throw. After the timeout, throws its last error. */
export async function eventually<Result>(attempt: () => Result | Promise<Result>, timeoutMs = 30_000): Promise<Result> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}
