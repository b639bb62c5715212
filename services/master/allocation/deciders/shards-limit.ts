import type { Node } from '#proto/internal/state.js';
import { indexSettings } from '#shared/cluster/state.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import type { Allocation } from '../allocation.js';
import { type Decider, no, type Subject, type Verdict, yes } from '../decider.js';

const WITHIN = yes(() => 'this node is within any limit on shards per node');

/** Caps the copies on one node: of one index, and in all. */
export const shardsLimit: Decider = {
  name: 'shards_limit',
  canAllocate: (subject, node, allocation) => check(subject, node, allocation, 1),
  canRemain: (subject, node, allocation) => check(subject, node, allocation, 0),
};

function check({ index }: Subject, node: Node, allocation: Allocation, added: number): Verdict {
  const clusterLimit = allocation.settings.get(allocationSettings.shardsPerNodeMax);
  const indexLimit = indexSettings(index).get(indexAllocationSettings.shardsPerNodeMax);
  if (clusterLimit <= 0 && indexLimit <= 0) return WITHIN;
  const { copies, ordinal } = allocation.loadOf(node.id);
  if (clusterLimit > 0 && copies + added > clusterLimit) {
    return tooMany(copies, allocationSettings.shardsPerNodeMax.key, clusterLimit);
  }
  const ofIndex = allocation.spreadOf(index)[ordinal];
  if (indexLimit > 0 && ofIndex + added > indexLimit) {
    return tooMany(ofIndex, indexAllocationSettings.shardsPerNodeMax.key, indexLimit);
  }
  return WITHIN;
}

function tooMany(copies: number, key: string, limit: number): Verdict {
  return no(() => `too many shards [${copies}] allocated to this node, with [${key}=${limit}]`);
}
