import { MembershipServiceDefinition, type Update, type WatchRequest } from '#proto/internal/coordination.js';
import type { ClusterState, ClusterStateDiff, Node } from '#proto/internal/state.js';
import { checkWhile } from '#shared/cluster/membership/health-check.js';
import { encodeNews } from '#shared/cluster/membership/news.js';
import { notMaster } from '#shared/errors/common.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { deferred } from '#shared/runtime/serial.js';
import type { CoordinationContext } from './context.js';

/** A node that has not heard a broadcast after this long is told directly. */
const BROADCAST_GRACE_MS = 15;
const HOLD_MS_MAX = 1000;
const NOTHING_NEW: Update = { state: undefined, diff: undefined };

interface Follower {
  readonly node: Node;
  appliedVersion: number;
  stateUuid: string;
  /** Answers its open watch. */
  release?: () => void;
}

/** The leader's dealings with the nodes of its cluster: it checks on them, and brings them the committed state. */
export class Followers {
  /** By ephemeral id. */
  private readonly followers = new Map<string, Follower>();
  private readonly acknowledgements = new Set<() => void>();
  private committed: { state: ClusterState; diff: ClusterStateDiff } | undefined;
  private grace: Timer | undefined;
  private isStopped = false;

  constructor(
    private readonly context: CoordinationContext,
    private readonly term: number,
    private readonly onLost: (node: Node, error: unknown) => void,
  ) {}

  /** Checks on just the nodes of `state`, which need not be committed yet. */
  track(state: ClusterState): void {
    for (const follower of this.followers.values()) {
      if (state.nodes.get(follower.node.id)?.ephemeralId !== follower.node.ephemeralId) this.drop(follower);
    }
    for (const node of state.nodes.values()) {
      if (this.followers.has(node.ephemeralId)) continue;
      const follower: Follower = { node, appliedVersion: 0, stateUuid: '' };
      this.followers.set(node.ephemeralId, follower);
      if (!this.isLocal(follower)) void this.check(follower);
    }
  }

  announce(state: ClusterState, diff: ClusterStateDiff): void {
    const { broadcast, runtime } = this.context;
    this.committed = { state, diff };
    if (state.nodes.size > 1) broadcast.publish('diffs', encodeNews(diff));
    this.releaseLagging((follower) => this.isLocal(follower));
    this.grace ??= runtime.clock.after(BROADCAST_GRACE_MS, () => {
      this.grace = undefined;
      this.releaseLagging(() => true);
    });
  }

  async watch({ ephemeralId, version, stateUuid, holdMs }: WatchRequest): Promise<Update> {
    const follower = this.followers.get(ephemeralId);
    if (follower === undefined) throw notMaster(this.context.membership.localNode.name);
    if (version > follower.appliedVersion) {
      Object.assign(follower, { appliedVersion: version, stateUuid });
      this.acknowledgements.forEach((check) => check());
    }
    if (holdMs > 0 && !this.lags(follower)) await this.hold(follower, Math.min(holdMs, HOLD_MS_MAX));
    if (this.followers.get(ephemeralId) !== follower) throw notMaster(this.context.membership.localNode.name);
    if (this.committed === undefined || !this.lags(follower)) return NOTHING_NEW;
    const { state, diff } = this.committed;
    return diff.fromStateUuid === follower.stateUuid ? { state: undefined, diff } : { state, diff: undefined };
  }

  acknowledged(version: number, timeoutMs: number): Promise<boolean> {
    const { promise, resolve } = deferred<boolean>();
    const check = (): void => {
      if (this.isStopped) resolve(false);
      else if ([...this.followers.values()].every(({ appliedVersion }) => appliedVersion >= version)) resolve(true);
    };
    const timer = this.context.runtime.clock.after(timeoutMs, () => resolve(false));
    this.acknowledgements.add(check);
    check();
    return promise.finally(() => {
      timer.cancel();
      this.acknowledgements.delete(check);
    });
  }

  stop(): void {
    this.isStopped = true;
    this.grace?.cancel();
    for (const follower of this.followers.values()) this.drop(follower);
  }

  private async check(follower: Follower): Promise<void> {
    const { transport, membership } = this.context;
    const { transportAddress, ephemeralId } = follower.node;
    const error = await checkWhile(
      () => this.followers.get(ephemeralId) === follower,
      (holdMs, timeoutMs) => {
        const request = { sender: membership.identity.sender, term: this.term, ephemeralId, holdMs };
        return transport.connect(MembershipServiceDefinition, transportAddress).heartbeat(request, { timeoutMs });
      },
    );
    if (error === undefined) return;
    this.drop(follower);
    this.onLost(follower.node, error);
  }

  private hold(follower: Follower, holdMs: number): Promise<void> {
    follower.release?.();
    const { promise, resolve } = deferred();
    const timer = this.context.runtime.clock.after(holdMs, resolve);
    follower.release = resolve;
    return promise.finally(() => timer.cancel());
  }

  private drop(follower: Follower): void {
    this.followers.delete(follower.node.ephemeralId);
    follower.release?.();
    this.acknowledgements.forEach((check) => check());
  }

  private releaseLagging(isMeant: (follower: Follower) => boolean): void {
    for (const follower of this.followers.values()) if (isMeant(follower) && this.lags(follower)) follower.release?.();
  }

  private lags({ appliedVersion }: Follower): boolean {
    return appliedVersion < (this.committed?.state.version ?? 0);
  }

  private isLocal({ node }: Follower): boolean {
    return node.id === this.context.membership.localNode.id;
  }
}
