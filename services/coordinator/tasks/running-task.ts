import type { ByQueryResult, ByQueryStatus } from '#proto/v1/reindex.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Call } from '#shared/rpc/service.js';
import type { Failure } from '#proto/v1/common.js';

/** What a task is, apart from the request that it serves. */
export interface TaskKind<Request = never> {
  readonly action: string;
  readonly cancellable: boolean;
  /** Called only when someone asks, so that no request pays for it. */
  describe(request: Request): string;
}

/** The part of a task that writes in batches. */
export interface Progress {
  status(): ByQueryStatus;
  /** In documents a second. May be infinite. */
  rethrottle(rate: number): void;
}

export interface Outcome {
  readonly result?: ByQueryResult;
  readonly failure?: Failure;
}

/** It is the cancellation of the calls that it makes, which is how the tasks that serve those know their parent. */
export class RunningTask extends CancellationSource {
  readonly parent: RunningTask | undefined;
  /** The caller's, for the task to pass on. */
  readonly call: Call;
  progress: Progress | undefined;
  outcome: Outcome | undefined;
  private ownReason: string | undefined;
  private hasEnded = false;
  private endListeners: Set<() => void> | undefined;
  private readonly leaveCaller: (() => void) | undefined;

  constructor(
    readonly serial: number,
    readonly kind: TaskKind,
    private readonly request: unknown,
    readonly startMs: number,
    caller: Call | undefined,
  ) {
    super();
    const cancellation = caller?.cancellation;
    this.parent = cancellation instanceof RunningTask ? cancellation : undefined;
    this.call = { ...caller, cancellation: this };
    this.leaveCaller = cancellation?.onCancel(() => this.cancel());
  }

  /** For what must be done even after a cancellation. */
  get uncancellableCall(): Call {
    return { ...this.call, cancellation: undefined };
  }

  get description(): string {
    return this.kind.describe(this.request as never);
  }

  /** Why it was cancelled, if someone asked for that. */
  get reason(): string | undefined {
    return this.ownReason ?? this.parent?.reason;
  }

  cancelFor(reason: string): void {
    this.ownReason ??= reason;
    this.cancel();
  }

  /** Calls `listener` once the task has ended, unless the returned function is called first. */
  onEnd(listener: () => void): () => void {
    const listeners = (this.endListeners ??= new Set());
    if (this.hasEnded) listener();
    else listeners.add(listener);
    return () => listeners.delete(listener);
  }

  end(): void {
    this.hasEnded = true;
    this.leaveCaller?.();
    this.endListeners?.forEach((listener) => listener());
  }
}
