import { setImmediate } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { BufferBudget } from './buffer-budget.js';

it('lets a write go on as soon as there is room, though the refresh that it asked for has not ended', async () => {
  const budget = new BufferBudget(100);
  const shard = { bufferBytes: 40, refresh: vi.fn(() => new Promise(() => {})) };
  const admitted = vi.fn();
  budget.report(shard, 120);
  void budget.room().then(admitted);
  budget.report(shard, 110);
  await setImmediate();
  expect(shard.refresh).toHaveBeenCalledOnce();
  expect(admitted).not.toHaveBeenCalled();

  budget.report(shard, 40);
  await setImmediate();
  expect(admitted).toHaveBeenCalledOnce();
});
