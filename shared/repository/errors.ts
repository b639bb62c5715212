import { PleiadError } from '../errors/error.js';

export function repositoryError(repository: string, problem: string, status = 500): PleiadError {
  return new PleiadError(status, 'repository_exception', `[${repository}] ${problem}`);
}

export function rivalWriter(repository: string): PleiadError {
  const problem =
    'is being changed by another cluster, or under another name: register it as [readonly] in all but one';
  return repositoryError(repository, problem);
}

export function repositoryMissing(repository: string): PleiadError {
  return new PleiadError(404, 'repository_missing_exception', `[${repository}] missing`);
}

export function snapshotMissing(repository: string, snapshot: string): PleiadError {
  return new PleiadError(404, 'snapshot_missing_exception', `[${repository}:${snapshot}] is missing`);
}

export function snapshotError(repository: string, snapshot: string, problem: string): PleiadError {
  return new PleiadError(500, 'snapshot_exception', `[${repository}:${snapshot}] ${problem}`);
}

export function restoreError(repository: string, snapshot: string, problem: string): PleiadError {
  return new PleiadError(500, 'snapshot_restore_exception', `[${repository}:${snapshot}] ${problem}`);
}

/** The request clashes with one that is under way, and may succeed after it. */
export function concurrentExecution(repository: string, problem: string): PleiadError {
  return new PleiadError(503, 'concurrent_snapshot_execution_exception', `[${repository}] ${problem}`);
}
