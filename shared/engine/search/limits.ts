import { illegalArgument } from '#shared/errors/common.js';
import type { Settings } from '#shared/settings/setting.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { SearchSpec } from './search-spec.js';

const { resultWindowMax, rescoreWindowMax } = shardSettings;

/** Throws if a search would have a shard rank more hits than its index allows. */
export function checkWindows(settings: Settings, { from, size, rescore }: SearchSpec, isScroll: boolean): void {
  const limit = settings.get(resultWindowMax);
  if (from + size > limit && isScroll) {
    throw illegalArgument(
      `Batch size is too large, size must be less than or equal to: [${limit}] but was [${size}]. Scroll batch sizes ` +
        `cost as much memory as result windows so they are controlled by the [${resultWindowMax.key}] index level setting.`,
    );
  }
  if (from + size > limit) {
    throw illegalArgument(
      `Result window is too large, from + size must be less than or equal to: [${limit}] but was [${from + size}]. ` +
        'See the scroll api for a more efficient way to request large data sets. ' +
        `This limit can be set by changing the [${resultWindowMax.key}] index level setting.`,
    );
  }
  for (const { window } of rescore) {
    if (window <= settings.get(rescoreWindowMax)) continue;
    throw illegalArgument(
      `Rescore window [${window}] is too large. It must be less than [${settings.get(rescoreWindowMax)}]. ` +
        `This limit can be set by changing the [${rescoreWindowMax.key}] index level setting.`,
    );
  }
}
