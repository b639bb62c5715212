import type { ClusterState, Node } from '#proto/internal/state.js';

/** One node's knowledge of the cluster: the latest committed state that has reached it. */
export interface ClusterView {
  readonly localNode: Node;
  /** At version 0, and empty, until the node has joined. Never goes back. */
  readonly state: ClusterState;
  /** Undefined while this node is in touch with no leader. */
  readonly leader: Node | undefined;

  /** Calls `listener` after each change of `state` or `leader`, until the returned function is called. */
  subscribe(listener: () => void): () => void;
  /** Resolves to true once `condition` holds, which is checked now and at each change; to false after the timeout. */
  until(condition: (state: ClusterState) => boolean, timeoutMs: number): Promise<boolean>;
  /** Resolves once `state` is at least at `version`, pulling it if need be. */
  catchUp(version: number): Promise<void>;
}
