import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { illegalArgument, notMaster } from '../errors/common.js';
import { sleep } from '../runtime/runtime.js';
import { systemClock } from '../runtime/system.js';
import { callLeader } from './leader-call.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function following(name) {
  const listeners = new Set<() => void>();
  const view = {
    leader: undefined,
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    until: (holds, timeoutMs) => sleep(systemClock, timeoutMs).then(holds),
    follow(next) {
      view.leader = next && { name: next, ephemeralId: next };
      listeners.forEach((listener) => listener());
    },
  };
  view.follow(name);
  return view;
}

it('gives up on a frozen leader as soon as another is elected', async () => {
  const view = following('frozen');
  const result = callLeader(view, systemClock, 1000, async ({ name }) =>
    name === 'frozen' ? new Promise(() => {}) : name,
  );
  view.follow('next');
  await vi.advanceTimersByTimeAsync(200);
  expect(await result).toBe('next');
});

it('tries until the timeout while nobody admits to leading', async () => {
  const call = vi.fn().mockRejectedValue(notMaster('a'));
  const result = callLeader(following('a'), systemClock, 1000, call).catch((error) => error);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await result).toMatchObject({
    type: 'master_not_discovered_exception',
    cause: { type: 'not_master_exception' },
  });
  expect(call).toHaveBeenCalledTimes(6);
});

it("passes on the leader's refusal at once", async () => {
  const call = vi.fn().mockRejectedValue(illegalArgument('no'));
  await expect(callLeader(following('a'), systemClock, 1000, call)).rejects.toThrow('no');
  expect(call).toHaveBeenCalledOnce();
});
