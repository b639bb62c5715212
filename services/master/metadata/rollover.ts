import type { RolloverCommand } from '#proto/internal/master.js';
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { RolloverRequest } from '#proto/v1/indices.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { writeIndexToRoll } from '#shared/cluster/rollover-target.js';
import { indexSettings, withIndex, withIndices } from '#shared/cluster/state.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { identitySettings } from '#shared/settings/index-settings.js';
import { createIndex } from './create-index.js';
import { nextBackingIndex, withWriteIndex } from './data-streams.js';
import { checkNameIsFree } from './new-index.js';

export interface Rollover {
  readonly state: ClusterState;
  readonly newIndex: string;
  /** By this command, now or in an earlier attempt. */
  readonly rolledOver: boolean;
}

/** Rolls over only from the index that the command names, so that neither a retry nor a rival does so again. */
export function rollOver(state: ClusterState, command: RolloverCommand, nowMs: number): Rollover {
  const { request, newIndexUuid, metConditions } = command;
  if (request === undefined) throw validationFailed('rollover target is missing');
  const { target } = request;
  const old = writeIndexToRoll(state, target);
  if (old.uuid !== command.oldIndexUuid) {
    const earlier = state.indices.get(command.oldIndex)?.rollovers.get(target);
    const rolledOver = earlier?.newIndexUuid === newIndexUuid || old.uuid === newIndexUuid;
    return { state, newIndex: earlier?.newIndex ?? old.name, rolledOver };
  }

  checkBlocks(state, old, 'metadata_write');
  const stream = state.dataStreams.get(target);
  if (stream !== undefined) checkStreamRequest(request);
  const providedName = stream ? nextBackingIndex(state, target, stream).name : (request.newIndex ?? nextName(old));
  const newIndex = resolveDateMath(providedName, nowMs);
  checkNameIsFree(state, newIndex);
  if (!command.isDue) return { state, newIndex, rolledOver: false };

  const info = { timeMs: Math.floor(nowMs), metConditions, newIndex, newIndexUuid };
  const noted = withIndex(state, { ...old, rollovers: new Map(old.rollovers).set(target, info) });
  if (stream) return { state: withWriteIndex(noted, target, stream, newIndexUuid, nowMs), newIndex, rolledOver: true };
  const created = createIndex(noted, { ...request, index: providedName }, newIndexUuid, nowMs);
  return { state: moveAlias(created, target, old.name, newIndex), newIndex, rolledOver: true };
}

function checkStreamRequest({ newIndex, settings, mappings, aliases }: RolloverRequest): void {
  if (newIndex !== undefined)
    throw illegalArgument('new index name may not be specified when rolling over a data stream');
  if (aliases.size === 0 && [settings, mappings].every((json) => json === '' || json === '{}')) return;
  throw illegalArgument('aliases, mappings, and index settings may not be specified when rolling over a data stream');
}

/** `logs-9` is followed by `logs-000010`, and `<logs-{now/d}-1>` by `<logs-{now/d}-000002>`. */
function nextName(index: IndexState): string {
  const provided = indexSettings(index).get(identitySettings.providedName);
  const name = provided.startsWith('<') ? provided : index.name;
  const [, stem, number, end] = /^(.*-)(\d+)(>?)$/s.exec(name) ?? [];
  if (number === undefined) throw illegalArgument(`index name [${name}] does not match pattern '^.*-\\d+$'`);
  return `${stem}${String(BigInt(number) + 1n).padStart(6, '0')}${end}`;
}

/** An alias that names its write index stays on the old one too, for searches. Any other leaves it. */
function moveAlias(state: ClusterState, name: string, from: string, to: string): ClusterState {
  const [old, next] = [state.indices.get(from)!, state.indices.get(to)!];
  if (next.aliases.has(name)) {
    throw illegalArgument(
      `Rollover alias [${name}] can point to multiple indices, found duplicated alias [[${name}]] ` +
        'in an index template or the request',
    );
  }
  const alias = old.aliases.get(name)!;
  const left = new Map(old.aliases);
  if (alias.isWriteIndex) left.set(name, { ...alias, isWriteIndex: false });
  else left.delete(name);
  return withIndices(state, [
    { ...old, aliases: left },
    { ...next, aliases: new Map(next.aliases).set(name, alias) },
  ]);
}
