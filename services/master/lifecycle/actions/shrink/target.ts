// The shrunken index: hidden and unmanaged while it starts, and then put in its source's place in one change.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { ResizeKind, ResizeRequest } from '#proto/v1/indices.js';
import { Alias } from '#proto/v1/names.js';
import { dataStreamOf } from '#shared/cluster/index-groups.js';
import { resizeSourceOf } from '#shared/cluster/resize.js';
import { isActive, primaryOf } from '#shared/cluster/shards.js';
import { indexSettings, withIndex, withSettings } from '#shared/cluster/state.js';
import { blockSettings, hiddenSetting, layoutSettings, replicaSettings } from '#shared/settings/index-settings.js';
import { lifecycleSettings } from '#shared/settings/lifecycle-settings.js';
import type { Setting, SettingValue } from '#shared/settings/setting.js';
import { resizeIndex } from '../../../metadata/resize.js';
import type { Outcome, Step, Subject } from '../../action.js';
import { withoutIndex } from '../delete.js';
import { isGathered, PIN } from './gather.js';

const START_AGAIN: Outcome = { jump: 'start_of_action' };

export const createTarget: Step = {
  name: 'shrink',
  apply(subject) {
    if (!isGathered(subject)) return START_AGAIN;
    const { state, index, progress, facts } = subject;
    const settings = {
      ...Object.fromEntries(valuesOf(index, [replicaSettings.replicas, replicaSettings.autoExpand])),
      [layoutSettings.shards.key]: progress.shrinkShards,
      [hiddenSetting.key]: true,
      [lifecycleSettings.policy.key]: null,
      [PIN]: null,
    };
    const target = { index: targetName(index), settings: JSON.stringify(settings) };
    const request = ResizeRequest.create({ kind: ResizeKind.SHRINK, source: index.name, target });
    const earlierAttempt = targetOf(subject);
    const cleared = earlierAttempt === undefined ? state : withoutIndex(state, earlierAttempt);
    return { state: resizeIndex(cleared, request, facts.newAllocationId(), facts.nowMs) };
  },
};

export const awaitTarget: Step = { name: 'shrunk-shards-allocated', apply: (subject) => obstacle(subject) ?? {} };

export function replaceSource(allowsWrites: boolean): Step {
  return {
    name: 'aliases',
    apply(subject) {
      const { state, index } = subject;
      const target = targetOf(subject);
      // While it waited here, nobody would notice a write.
      if (target === undefined || obstacle(subject) || !indexSettings(index).get(blockSettings.write)) {
        return START_AGAIN;
      }
      const heir = inherit(target, index, allowsWrites);
      const swapped = withIndex(withoutIndex(inDataStream(state, index, heir), index), heir);
      return { state: swapped, successor: heir.name };
    },
  };
}

/** The target is ready once each of its shards has as many copies as the source's worst has. */
function obstacle(subject: Subject): Outcome | undefined {
  const target = targetOf(subject);
  if (target === undefined) return START_AGAIN;
  if (!target.shards.map(primaryOf).every(isActive) && !isGathered(subject)) return START_AGAIN;
  const wanted = Math.max(1, Math.min(leastActiveCopies(subject.index), target.shards[0].copies.length));
  if (leastActiveCopies(target) >= wanted) return undefined;
  return { waiting: `waiting for [${wanted}] copies of each shard of [${target.name}] to start` };
}

function leastActiveCopies({ shards }: IndexState): number {
  return Math.min(...shards.map(({ copies }) => copies.filter(isActive).length));
}

/** It takes the source's aliases, and the source's name as one more. */
function inherit(target: IndexState, source: IndexState, allowsWrites: boolean): IndexState {
  const settings = new Map(valuesOf(source, [hiddenSetting, ...Object.values(lifecycleSettings)]));
  if (allowsWrites) settings.set(blockSettings.write.key, null);
  const isHidden = indexSettings(source).get(hiddenSetting) || undefined;
  const aliases = new Map(source.aliases).set(source.name, Alias.create({ isHidden }));
  return { ...withSettings(target, settings), aliases, rollovers: source.rollovers };
}

function inDataStream(state: ClusterState, source: IndexState, heir: IndexState): ClusterState {
  const name = dataStreamOf(state, source.name)?.name ?? '';
  const stream = state.dataStreams.get(name);
  if (stream === undefined) return state;
  const indices = stream.indices.map((each) => (each === source.name ? heir.name : each));
  return { ...state, dataStreams: new Map(state.dataStreams).set(name, { ...stream, indices }) };
}

/** Part of the uuid keeps it apart from what became of an earlier index of the same name. */
function targetName({ name, uuid }: IndexState): string {
  return `shrink-${uuid.slice(0, 4).toLowerCase()}-${name}`;
}

function targetOf({ state, index }: Subject): IndexState | undefined {
  const target = state.indices.get(targetName(index));
  return target !== undefined && resizeSourceOf(state, target)?.uuid === index.uuid ? target : undefined;
}

function valuesOf(index: IndexState, settings: Setting<unknown>[]): [string, SettingValue | null][] {
  return settings.map(({ key }) => [key, indexSettings(index).values.get(key) ?? null]);
}
