import { indexSettings } from '#shared/cluster/state.js';
import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import { type Decider, no, yes } from '../decider.js';

const NO_FAILURES = yes(() => 'shard has no previous failures');

/** A copy that fails again and again needs an operator, not another attempt. */
export const maxRetry: Decider = {
  name: 'max_retry',
  absolute: true,
  canAllocate({ index, copy }) {
    const failures = copy.unassigned?.failedAttempts ?? copy.failedRelocations ?? 0;
    if (failures === 0) return NO_FAILURES;
    const limit = indexSettings(index).get(indexAllocationSettings.retriesMax);
    if (failures < limit) return yes(() => `shard has failed [${failures}] times, and may be tried [${limit}] times`);
    return no(
      () =>
        `shard has exceeded the maximum number of retries [${limit}] on failed allocation attempts: ` +
        'remove the cause, then call [/_cluster/reroute?retry_failed=true]',
    );
  },
};
