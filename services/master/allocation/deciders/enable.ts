import { RecoverySource } from '#proto/internal/state.js';
import { indexSettings } from '#shared/cluster/state.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import type { Allocation } from '../allocation.js';
import { type Decider, no, type Subject, type Verdict, yes } from '../decider.js';

const MANUAL = yes(() => 'an explicit command overrides any disabling of allocation');
const ALLOWED = { enable: yes(() => 'allocation is enabled'), rebalance: yes(() => 'rebalancing is enabled') };

/** The operator's switches. An index's own setting overrides the cluster's. */
export const enable: Decider = {
  name: 'enable',
  canAllocate: (subject, _node, allocation) => (allocation.manual ? MANUAL : check('enable', subject, allocation)),
  canRebalance: (subject, allocation) => check('rebalance', subject, allocation),
};

function check(name: 'enable' | 'rebalance', { index, copy }: Subject, allocation: Allocation): Verdict {
  const own = indexSettings(index);
  const isOwn = own.values.has(indexAllocationSettings[name].key);
  const setting = isOwn ? indexAllocationSettings[name] : allocationSettings[name];
  const mode = (isOwn ? own : allocation.settings).get<string>(setting);
  const allowed =
    mode === 'all' ||
    mode === (copy.primary ? 'primaries' : 'replicas') ||
    (mode === 'new_primaries' && copy.primary && copy.recoverySource !== RecoverySource.EXISTING_STORE);
  if (allowed) return ALLOWED[name];
  return no(() => {
    const what = `${name === 'enable' ? 'allocation' : 'rebalancing'} of this ${copy.primary ? 'primary' : 'replica'}`;
    return `${what} is forbidden by ${isOwn ? 'index' : 'cluster'} setting [${setting.key}=${mode}]`;
  });
}
