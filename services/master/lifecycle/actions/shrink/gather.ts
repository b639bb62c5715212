// Bringing a copy of each shard to one node.
import { CopyState, type IndexState, type Node } from '#proto/internal/state.js';
import { clusterSettings, indexSettings, nodesWithRole } from '#shared/cluster/state.js';
import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { filterRefusing } from '../../../allocation/deciders/filter.js';
import { nodesAbove } from '../../../watchers/flood-stage.js';
import type { Step, Subject } from '../../action.js';
import { changeSettings } from '../settings.js';

/** The setting that names the node. */
export const PIN = `${indexAllocationSettings.require.key}_id`;

export const gather: Step = {
  name: 'set-single-node-allocation',
  apply(subject) {
    const node = bestNode(subject);
    if (node === undefined) return { waiting: 'no data node both matches the filters and has room' };
    return { state: changeSettings(subject, { [PIN]: node.id, [indexAllocationSettings.shardsPerNodeMax.key]: null }) };
  },
};

export const awaitGathering: Step = {
  name: 'check-shrink-allocation',
  apply(subject) {
    const node = pinnedNode(subject);
    if (node === undefined) return { jump: 'start_of_action' };
    const left = shardsMissingFrom(node, subject.index);
    return left === 0 ? {} : { waiting: `waiting for [${left}] shards to move to node [${node.name}]` };
  },
};

export function isGathered(subject: Subject): boolean {
  const node = pinnedNode(subject);
  return node !== undefined && shardsMissingFrom(node, subject.index) === 0;
}

/** Undefined if it has left, or the filters have turned against it. */
function pinnedNode(subject: Subject): Node | undefined {
  const nodeId = indexSettings(subject.index).values.get(PIN);
  return allowedNodes(subject).find(({ id }) => id === nodeId);
}

/** The one that the fewest shards have to move to. */
function bestNode(subject: Subject): Node | undefined {
  const { state, index, facts } = subject;
  const full = nodesAbove('low', state, facts.disks);
  return allowedNodes(subject)
    .filter((node) => !full.includes(node.id) || shardsMissingFrom(node, index) === 0)
    .sort((a, b) => shardsMissingFrom(a, index) - shardsMissingFrom(b, index))
    .at(0);
}

function allowedNodes({ state, index }: Subject): Node[] {
  const unpinned = new Settings(new Map([...indexSettings(index).values].filter(([key]) => key !== PIN)));
  return nodesWithRole(state, 'data').filter((node) => !filterRefusing(node, unpinned, clusterSettings(state)));
}

function shardsMissingFrom({ id }: Node, index: IndexState): number {
  const missing = index.shards.filter(
    ({ copies }) => !copies.some(({ nodeId, state }) => nodeId === id && state === CopyState.STARTED),
  );
  return missing.length;
}
