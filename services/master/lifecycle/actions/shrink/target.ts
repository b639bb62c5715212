// The shrunken index: hidden and unmanaged while it starts, and then put in its source's place in one change.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { ResizeKind, ResizeRequest } from '#proto/v1/indices.js';
import { Alias } from '#proto/v1/names.js';
import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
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
      return { state: swap(state, index, inherit(target, index, allowsWrites)), successor: target.name };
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

function inherit(target: IndexState, source: IndexState, allowsWrites: boolean): IndexState {
  const settings = new Map(valuesOf(source, [hiddenSetting, ...Object.values(lifecycleSettings)]));
  if (allowsWrites) settings.set(blockSettings.write.key, null);
  return { ...withSettings(target, settings), rollovers: source.rollovers };
}

/** The heir takes the source's place in its data stream; or else the source's aliases, and its name as one more. */
function swap(state: ClusterState, source: IndexState, heir: IndexState): ClusterState {
  const streamName = dataStreamOf(state, source.name)?.name ?? '';
  const stream = state.dataStreams.get(streamName);
  if (stream === undefined) {
    const isHidden = indexSettings(source).get(hiddenSetting) || undefined;
    const aliases = new Map(source.aliases).set(source.name, Alias.create({ isHidden }));
    return withIndex(withoutIndex(state, source), { ...heir, aliases });
  }
  const indices = stream.indices.map((name) => (name === source.name ? heir.name : name));
  const dataStreams = new Map(state.dataStreams).set(streamName, { ...stream, indices });
  return withIndex(withoutIndex({ ...state, dataStreams }, source), heir);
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
