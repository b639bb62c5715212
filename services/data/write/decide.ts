// Whether a write may apply to the document that it finds, and what version it then gives it.
import type { ShardId } from '#proto/internal/state.js';
import { Action, VersionType, type WriteItem, WriteResult } from '#proto/v1/documents.js';
import { PleiadError } from '#shared/errors/error.js';
import type { CurrentVersion } from '../shard/live-index.js';

export function documentError(shard: ShardId, status: number, type: string, reason: string): PleiadError {
  return new PleiadError(status, type, reason, {
    details: { index_uuid: shard.indexUuid, shard: String(shard.shard), index: shard.index },
  });
}

export function versionConflict(shard: ShardId, id: string | undefined, problem: string): PleiadError {
  return documentError(shard, 409, 'version_conflict_engine_exception', `[${id}]: version conflict, ${problem}`);
}

/** Undefined if there is none. */
export function conflictOf({ action, condition }: WriteItem, current: CurrentVersion | undefined): string | undefined {
  const live = current?.isDeleted === false ? current : undefined;
  if (action === Action.CREATE && live !== undefined)
    return `document already exists (current version [${live.version}])`;
  if (condition?.ifSeqNo !== undefined) {
    const required = `required seqNo [${condition.ifSeqNo}], primary term [${condition.ifPrimaryTerm}].`;
    if (live === undefined) return `${required} but no document was found`;
    const isMet = live.seqNo === condition.ifSeqNo && live.primaryTerm === condition.ifPrimaryTerm;
    return isMet
      ? undefined
      : `${required} current document has seqNo [${live.seqNo}] and primary term [${live.primaryTerm}]`;
  }
  if (condition?.version === undefined) return undefined;
  if (condition.versionType === VersionType.UNSPECIFIED) {
    if (live === undefined) return `document does not exist (expected version [${condition.version}])`;
    if (live.version === condition.version) return undefined;
    return `current version [${live.version}] is different than the one provided [${condition.version}]`;
  }
  if (current === undefined) return undefined;
  const allowsEqual = condition.versionType === VersionType.EXTERNAL_GTE;
  if (current.version < condition.version + Number(allowsEqual)) return undefined;
  return `current version [${current.version}] is higher ${allowsEqual ? 'than' : 'or equal to'} the one provided [${condition.version}]`;
}

export function nextVersion({ condition }: WriteItem, current: CurrentVersion | undefined): number {
  const external = condition?.versionType === VersionType.UNSPECIFIED ? undefined : condition?.version;
  return external ?? (current?.version ?? 0) + 1;
}

export function resultOf({ action }: WriteItem, isLive: boolean): WriteResult {
  if (action === Action.DELETE) return isLive ? WriteResult.DELETED : WriteResult.NOT_FOUND;
  return isLive ? WriteResult.UPDATED : WriteResult.CREATED;
}
