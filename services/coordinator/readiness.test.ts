import { expect, onTestFinished, test, vi } from 'vitest';
import { AppliedState } from '#shared/cluster/membership/applied-state.js';
import { emptyState } from '#shared/cluster/state.js';
import { systemClock } from '#shared/runtime/system.js';
import { awaitLeader } from './readiness.js';

test('a write waits for a leader until its own timeout, however slow the election', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const refused = vi.fn();
  awaitLeader(new AppliedState({ clock: systemClock }, emptyState('sky')), 60_000).catch(refused);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(refused).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2000);
  expect(refused).toHaveBeenCalledWith(expect.objectContaining({ status: 503 }));
});
