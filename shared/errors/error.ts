import type { Failure, ShardFailure } from '#proto/v1/common.js';

export interface ErrorContext {
  /** What the error concerns, under the keys that Elasticsearch uses: `index`, `shard` and the like. */
  readonly details?: Readonly<Record<string, string>>;
  readonly cause?: PleiadError;
  readonly failedShards?: readonly ShardFailure[];
}

/** An expected failure. Its `type` and `status` are wire format. Any other error is a bug. */
export class PleiadError extends Error {
  readonly details: Readonly<Record<string, string>>;
  readonly failedShards: readonly ShardFailure[];
  override readonly cause: PleiadError | undefined;

  constructor(
    readonly status: number,
    readonly type: string,
    reason: string,
    context: ErrorContext = {},
  ) {
    super(reason);
    this.details = context.details ?? {};
    this.failedShards = context.failedShards ?? [];
    this.cause = context.cause;
  }
}

export function hasType(error: unknown, ...types: string[]): error is PleiadError {
  return error instanceof PleiadError && types.includes(error.type);
}

/** Reports a bug as a 500, and leaves an expected failure as it is. */
export function asPleiadError(error: unknown): PleiadError {
  if (error instanceof PleiadError) return error;
  return new PleiadError(500, 'exception', error instanceof Error ? error.message : String(error));
}

/** The form in which an error crosses a thread or a socket. */
export function toFailure(thrown: unknown): Failure {
  const error = asPleiadError(thrown);
  return {
    type: error.type,
    reason: error.message,
    status: error.status,
    details: new Map(Object.entries(error.details)),
    causedBy: error.cause && toFailure(error.cause),
    failedShards: [...error.failedShards],
  };
}

export function fromFailure(failure: Failure): PleiadError {
  return new PleiadError(failure.status, failure.type, failure.reason, {
    details: Object.fromEntries(failure.details),
    cause: failure.causedBy && fromFailure(failure.causedBy),
    failedShards: failure.failedShards,
  });
}
