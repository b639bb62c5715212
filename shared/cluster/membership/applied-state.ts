import type { Update } from '#proto/internal/coordination.js';
import type { ClusterState, Node } from '#proto/internal/state.js';
import type { Runtime } from '../../runtime/runtime.js';
import { applyDiff } from '../diff.js';

/** The state and the leader as one node knows them, and those who wait for either to change. */
export class AppliedState {
  leader: Node | undefined;
  private readonly listeners = new Set<() => void>();

  constructor(
    protected readonly runtime: Runtime,
    public state: ClusterState,
  ) {}

  subscribe(listener: () => void): () => void {
    const registration = (): void => listener();
    this.listeners.add(registration);
    return () => this.listeners.delete(registration);
  }

  until(condition: (state: ClusterState) => boolean, timeoutMs: number): Promise<boolean> {
    if (condition(this.state)) return Promise.resolve(true);
    return new Promise((resolve, reject) => {
      const settle = (finish: () => void): void => {
        timer.cancel();
        unsubscribe();
        finish();
      };
      const timer = this.runtime.clock.after(timeoutMs, () => settle(() => resolve(false)));
      const unsubscribe = this.subscribe(() => {
        try {
          if (condition(this.state)) settle(() => resolve(true));
        } catch (error) {
          settle(() => reject(error as Error));
        }
      });
    });
  }

  protected notify(): void {
    for (const listener of [...this.listeners]) if (this.listeners.has(listener)) listener();
  }
}

/** Undefined if the update is empty, or a diff from another state than `current`. */
export function stateAfter(current: ClusterState, update: Update | undefined): ClusterState | undefined {
  const diff = update?.diff;
  return update?.state ?? (diff?.fromStateUuid === current.stateUuid ? applyDiff(current, diff) : undefined);
}
