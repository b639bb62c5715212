import { type ClusterState, type IndexState, Origin, RecoverySource } from '#proto/internal/state.js';
import { ResizeKind, type ResizeRequest } from '#proto/v1/indices.js';
import { checkBlocks, indexBlocks } from '#shared/cluster/blocks.js';
import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
import { indexClosed } from '#shared/cluster/names/index-names.js';
import { holdsAll, sourceShardsOf } from '#shared/cluster/resize.js';
import { indexSettings, withIndex } from '#shared/cluster/state.js';
import { indexSortSettings } from '#shared/engine/merge/index-sort.js';
import { illegalArgument, indexNotFound, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { SettingChanges } from '#shared/settings/flatten.js';
import {
  identitySettings,
  layoutSettings,
  parseActiveShards,
  replicaSettings,
} from '#shared/settings/index-settings.js';
import { groupFromOrigin } from '../allocation/transitions.js';
import { withAliases } from './aliases.js';
import { checkWaitForActiveShards, readIndexSettings } from './index-settings.js';
import { newIndex } from './new-index.js';

const NOT_COPIED = [
  ...Object.values(identitySettings),
  layoutSettings.shards,
  layoutSettings.routingShards,
  replicaSettings.replicas,
  replicaSettings.autoExpand,
];
/** The source's segments were laid out by these. */
const INHERITED = [layoutSettings.routingPartitionSize, ...Object.values(indexSortSettings)];

/** Adds the target of a shrink, split or clone. Its primaries start on the nodes that hold their source shards. */
export function resizeIndex(state: ClusterState, request: ResizeRequest, uuid: string, nowMs: number): ClusterState {
  const { kind, target } = request;
  if (target === undefined || kind === ResizeKind.UNSPECIFIED) throw validationFailed('kind or target is missing');
  if (target.mappings !== '') throw illegalArgument("[mappings] are not allowed: the target takes the source's");
  const source = sourceOf(state, request.source);
  const settings = targetSettings(kind, source, readIndexSettings(target.settings));
  const made = newIndex(state, { name: target.index, uuid, settings, mappings: source.mapping }, nowMs);
  checkWaitForActiveShards(indexSettings(made), parseActiveShards(target.waitForActiveShards ?? '0'));
  checkShardCount(kind, source, made.shards.length);
  checkReadOnly(source);

  const primaryTerm = Math.max(...source.shards.map((group) => group.primaryTerm));
  const index: IndexState = {
    ...made,
    type: source.type,
    // One shard has all hashes, whatever their space is.
    routingShards: kind === ResizeKind.SPLIT && source.shards.length === 1 ? made.routingShards : source.routingShards,
    shards: made.shards.map((group) => groupFromOrigin(group, RecoverySource.LOCAL_SHARDS, primaryTerm)),
    origin: Origin.create({ resize: { index: source.name, indexUuid: source.uuid } }),
  };
  if (kind === ResizeKind.SHRINK) checkGathered(state, source, index);
  return withAliases(withIndex(state, index), index.name, target.aliases);
}

function sourceOf(state: ClusterState, name: string): IndexState {
  const source = state.indices.get(name);
  if (source === undefined) throw indexNotFound(name);
  if (source.closed) throw indexClosed(source);
  checkBlocks(state, source, 'metadata_read');
  const stream = dataStreamOf(state, name);
  if (stream?.writeIndex === source) {
    throw illegalArgument(`cannot resize the write index [${name}] for data stream [${stream.name}]`);
  }
  return source;
}

/** A block that lifts itself, as the flood stage's does, is not enough. */
function checkReadOnly(source: IndexState): void {
  if (indexBlocks(source).some(({ levels, status }) => levels.includes('write') && status === 403)) return;
  throw illegalState(`index ${source.name} must be read-only to resize index. use "index.blocks.write=true"`);
}

function targetSettings(kind: ResizeKind, source: IndexState, given: SettingChanges): SettingChanges {
  const { shards, routingShards } = layoutSettings;
  const inherited = INHERITED.find(({ key }) => given.has(key));
  if (inherited !== undefined) throw illegalArgument(`cannot provide [${inherited.key}] when resizing an index`);
  if (given.has(routingShards.key) && (kind !== ResizeKind.SPLIT || source.shards.length > 1)) {
    throw illegalArgument(`cannot provide [${routingShards.key}] but to split an index of one shard`);
  }
  if (kind === ResizeKind.SPLIT && !given.has(shards.key)) {
    throw validationFailed(`${shards.key} is required for split operations`);
  }
  const settings: SettingChanges = new Map(indexSettings(source).values);
  for (const { key } of NOT_COPIED) settings.delete(key);
  if (kind === ResizeKind.CLONE) settings.set(shards.key, String(source.shards.length));
  return new Map([...settings, ...given]);
}

function checkShardCount(kind: ResizeKind, source: IndexState, to: number): void {
  const from = source.shards.length;
  const require = (holds: boolean, relation: string): void => {
    if (!holds) throw illegalArgument(`the number of source shards [${from}] must be ${relation} [${to}]`);
  };
  if (kind === ResizeKind.CLONE) return require(to === from, 'the same as the number of target shards');
  if (kind === ResizeKind.SHRINK) {
    require(from > to, 'more than the number of target shards');
    return require(from % to === 0, 'a multiple of');
  }
  require(from < to, 'less than the number of target shards');
  require(to % from === 0, 'a factor of');
  if (from > 1 && source.routingShards % to !== 0) {
    throw illegalState(
      `the number of routing shards [${source.routingShards}] must be a multiple of the target shards [${to}]`,
    );
  }
}

function checkGathered(state: ClusterState, source: IndexState, target: IndexState): void {
  const isGathered = (shard: number): boolean =>
    [...state.nodes.keys()].some((nodeId) => holdsAll(nodeId, source, sourceShardsOf(source, target, shard)));
  if (target.shards.every((_, shard) => isGathered(shard))) return;
  throw illegalState(`index ${source.name} must have all shards allocated on the same node to shrink index`);
}

function illegalState(reason: string): PleiadError {
  return new PleiadError(400, 'illegal_state_exception', reason);
}
