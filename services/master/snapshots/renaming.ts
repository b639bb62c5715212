import type { RestoreSnapshotRequest } from '#proto/v1/snapshots.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';

const PATTERN_CHARS_MAX = 1000;
const BACKING_PREFIX = '.ds-';

export type Rename = (name: string) => string;

/** The pattern runs in linear time, since it runs on the leader's event loop. */
export async function renamingOf({ renamePattern, renameReplacement }: RestoreSnapshotRequest): Promise<Rename> {
  if (renamePattern === undefined && renameReplacement === undefined) return (name) => name;
  if (renamePattern === undefined || renameReplacement === undefined) {
    throw validationFailed('rename_pattern and rename_replacement must be given together');
  }
  if (renamePattern.length + renameReplacement.length > PATTERN_CHARS_MAX) {
    throw validationFailed(`rename_pattern and rename_replacement may have [${PATTERN_CHARS_MAX}] characters in all`);
  }
  const { RE2JS } = await import('re2js');
  const pattern = orRefuse('rename_pattern', () => RE2JS.compile(renamePattern));
  return (name) => orRefuse('rename_replacement', () => pattern.matcher(name).replaceAll(renameReplacement, true));
}

/** A backing index keeps its prefix, so that the pattern which renames its data stream fits it too. */
export function renameBackingIndex(rename: Rename, name: string): string {
  return name.startsWith(BACKING_PREFIX) ? BACKING_PREFIX + rename(name.slice(BACKING_PREFIX.length)) : rename(name);
}

function orRefuse<Result>(option: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw illegalArgument(`invalid [${option}]: ${asPleiadError(error).message}`);
  }
}
