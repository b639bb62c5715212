import type { OpenRepository } from '#shared/repository/repository.js';
import type { Clock } from '#shared/runtime/runtime.js';
import type { Setting } from '#shared/settings/setting.js';
import { Throttle } from '../replication/throttle.js';

const throttles = new WeakMap<OpenRepository, Map<Setting<number>, Throttle>>();

/** What all of a node's shards share to keep to one of a repository's rates. */
export function throttleOf(repository: OpenRepository, rate: Setting<number>, clock: Clock): Throttle {
  const byRate = throttles.get(repository) ?? new Map<Setting<number>, Throttle>();
  const throttle = byRate.get(rate) ?? new Throttle(clock, () => repository.settings.get(rate));
  throttles.set(repository, byRate.set(rate, throttle));
  return throttle;
}
