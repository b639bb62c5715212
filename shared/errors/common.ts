// Failures that several parts of the system raise or react to. One that has a single source is made there.
import { PleiadError } from './error.js';

export function illegalArgument(reason: string, cause?: PleiadError): PleiadError {
  return new PleiadError(400, 'illegal_argument_exception', reason, { cause });
}

export function parsingError(reason: string): PleiadError {
  return new PleiadError(400, 'parsing_exception', reason);
}

export function validationFailed(...problems: string[]): PleiadError {
  const listed = problems.map((problem, i) => `${i + 1}: ${problem};`).join('');
  return new PleiadError(400, 'action_request_validation_exception', `Validation Failed: ${listed}`);
}

export function indexNotFound(index: string, reason = `no such index [${index}]`): PleiadError {
  const details = { 'resource.type': 'index_or_alias', 'resource.id': index, index_uuid: '_na_', index };
  return new PleiadError(404, 'index_not_found_exception', reason, { details });
}

/** The addressed copy cannot serve now. Another copy, or a later cluster state, may. */
export function shardNotAvailable(reason: string): PleiadError {
  return new PleiadError(503, 'shard_not_available_exception', reason);
}

export function stalePrimary(term: number, currentTerm: number): PleiadError {
  return new PleiadError(503, 'stale_primary_exception', `primary term [${term}] has given way to [${currentTerm}]`);
}

export function notMaster(nodeName: string): PleiadError {
  return new PleiadError(503, 'not_master_exception', `node [${nodeName}] is not the elected master`);
}

/** A bounded queue is full. */
export function rejected(reason: string): PleiadError {
  return new PleiadError(429, 'es_rejected_execution_exception', reason);
}

/** A request would take more memory than it may have. */
export function tooLarge(reason: string): PleiadError {
  return new PleiadError(429, 'circuit_breaking_exception', reason);
}

export function cancelled(): PleiadError {
  return new PleiadError(400, 'task_cancelled_exception', 'the request was cancelled');
}

/** Stored data is not what was written. */
export function corrupt(reason: string): PleiadError {
  return new PleiadError(500, 'corrupt_index_exception', reason);
}

export function formatTooNew(what: string, found: number, supported: number): PleiadError {
  const reason = `${what} has format version ${found}, but this release reads up to ${supported}: upgrade Pleiad`;
  return new PleiadError(500, 'index_format_too_new_exception', reason);
}
