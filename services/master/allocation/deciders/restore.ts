import { restoreStageOf } from '#shared/cluster/restores.js';
import { type Decider, no, yes } from '../decider.js';

const NOT_FAILED = yes(() => 'no restore of this shard has failed');

/** Every node would read the same files, so a shard that could not be restored is not tried elsewhere. */
export const restore: Decider = {
  name: 'restore_in_progress',
  absolute: true,
  canAllocate({ copy }) {
    if (restoreStageOf(copy) !== 'failed') return NOT_FAILED;
    return no(
      () =>
        `shard has failed to be restored (${copy.unassigned?.details}): delete the index, ` +
        'or remove the cause and call [/_cluster/reroute?retry_failed=true]',
    );
  },
};
