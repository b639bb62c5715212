import type { ClusterState, Node } from '#proto/internal/state.js';

/** What the election gives the rest of the master: the right to change the cluster state. */
export interface Leadership {
  /** The last state that this node committed as leader. Undefined while it does not lead. */
  readonly state: ClusterState | undefined;

  /**
   * Commits `change(state)` on a quorum and resolves to the committed state. Changes run one at a time, in order of
   * submission, and those that wait together are published together. A change that throws fails alone, and one that
   * returns its argument changes nothing. Fails with `not_master_exception` if this node does not lead or stops leading,
   * in which case the change may still be committed.
   */
  submit(source: string, change: (state: ClusterState) => ClusterState): Promise<ClusterState>;
  /** Whether every node in the cluster applied `version` in time. */
  acknowledged(version: number, timeoutMs: number): Promise<boolean>;
  pendingChanges(): PendingChange[];
  /** Calls `listener` after each commit as leader, and when leadership ends. */
  subscribe(listener: () => void): void;
}

export interface PendingChange {
  readonly order: number;
  readonly source: string;
  readonly waitedMs: number;
  readonly executing: boolean;
}

/** What the election needs from allocation. Both are pure, and return their argument if nothing changes. */
export interface Placement {
  /** Unassigns the copies of a node that has left or restarted, and promotes replicas in place of its primaries. */
  nodeLeft(state: ClusterState, node: Node): ClusterState;
  /** Assigns and moves what can be. Runs after each batch of changes, even one that changes nothing. */
  reroute(state: ClusterState): ClusterState;
}
