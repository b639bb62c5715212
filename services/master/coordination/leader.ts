import type { AcceptResponse } from '#proto/internal/coordination.js';
import type { ClusterState, Node } from '#proto/internal/state.js';
import { diffStates } from '#shared/cluster/diff.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import { notMaster, rejected } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import { type Deferred, deferred } from '#shared/runtime/serial.js';
import type { Ballots } from './candidate.js';
import type { CoordinationContext } from './context.js';
import { Followers } from './followers.js';
import type { PendingChange, Placement } from './leadership.js';
import { withNode, withoutNode } from './node-changes.js';
import { publish } from './publication.js';
import { isExcluded, isMajority, sameMembers, votingOf, wantedConfiguration } from './voting.js';

const PENDING_CHANGES_MAX = 20_000;

interface Change extends Deferred<ClusterState> {
  readonly order: number;
  readonly source: string;
  readonly submittedMs: number;
  apply(state: ClusterState): ClusterState;
}

export interface LeaderEvents {
  committed(): void;
  /** `higherTerm` is the term of another node, if that was the reason. */
  ended(higherTerm: number): void;
}

/** One term of leadership. It publishes one state at a time, and ends with the first that fails. */
export class Leader {
  /** Undefined until the first is committed. */
  state: ClusterState | undefined;
  readonly followers: Followers;
  private waiting: Change[] = [];
  private publishing: Change[] = [];
  private submitted = 0;
  private isBusy = false;
  private hasEnded = false;
  private highestTermSeen = 0;
  /** The masters that have answered a publication, with a vote or without. */
  private readonly answered = new Set<string>();

  constructor(
    private readonly context: CoordinationContext,
    private readonly placement: Placement,
    readonly term: number,
    private readonly ballots: Ballots,
    private readonly events: LeaderEvents,
  ) {
    this.followers = new Followers(context, term, (node, error) => {
      context.runtime.log.warn(`node [${node.name}] has left: ${asPleiadError(error).message}`);
      this.request(`node-left [${node.name}]`, (state) => withoutNode(state, node, placement));
    });
    this.request('elected-as-master', (state) => this.firstState(state));
  }

  submit(source: string, apply: (state: ClusterState) => ClusterState): Promise<ClusterState> {
    if (this.hasEnded) return Promise.reject(notMaster(this.context.membership.localNode.name));
    if (this.waiting.length >= PENDING_CHANGES_MAX)
      return Promise.reject(rejected('too many cluster state changes are waiting'));
    const change = {
      ...deferred<ClusterState>(),
      order: ++this.submitted,
      source,
      submittedMs: this.context.runtime.clock.elapsed(),
      apply,
    };
    this.waiting.push(change);
    if (!this.isBusy) void this.work();
    return change.promise;
  }

  pendingChanges(): PendingChange[] {
    const nowMs = this.context.runtime.clock.elapsed();
    return [...this.publishing, ...this.waiting].map(({ order, source, submittedMs }, place) => {
      return { order, source, waitedMs: nowMs - submittedMs, executing: place < this.publishing.length };
    });
  }

  /** Moves the voting configuration towards what it should be, as far as the rules allow. */
  reviewVoting(): void {
    const { state } = this;
    if (state === undefined || this.isBusy || this.hasEnded) return;
    const { id, name } = this.context.membership.localNode;
    const voting = votingOf(state);
    if (this.withVoting(state) !== state) return this.request('reconfigure', (current) => current);
    if (!voting.accepted.includes(id) && isExcluded(state, id, name)) return this.end('it is excluded from voting');
    const haveAllAnswered = nodesWithRole(state, 'master').every((node) => this.answered.has(node.id));
    if (haveAllAnswered && wantedConfiguration(state, id) !== voting.accepted)
      this.end('a new configuration needs new votes');
  }

  end(reason: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.context.runtime.log.info(`no longer the elected master: ${reason}`);
    this.followers.stop();
    const error = notMaster(this.context.membership.localNode.name);
    for (const change of [...this.publishing, ...this.waiting]) change.reject(error);
    this.events.ended(this.highestTermSeen);
  }

  /** For a change that nobody waits for. If it is lost, so is the leadership. */
  private request(source: string, apply: (state: ClusterState) => ClusterState): void {
    this.submit(source, apply).catch(() => {});
  }

  private async work(): Promise<void> {
    this.isBusy = true;
    try {
      // Changes that are submitted together are published together.
      await Promise.resolve();
      while (this.waiting.length > 0 && !this.hasEnded) await this.publishWaiting();
    } catch (error) {
      this.context.runtime.log.error({ err: error }, 'cannot work out the next cluster state');
      this.end('of that error');
    }
    this.isBusy = false;
    this.reviewVoting();
  }

  private async publishWaiting(): Promise<void> {
    const previous = this.state ?? this.context.acceptor.accepted;
    let next = previous;
    for (const change of this.waiting.splice(0)) {
      try {
        next = change.apply(next);
        this.publishing.push(change);
      } catch (error) {
        change.reject(error);
      }
    }
    next = this.withVoting(this.placement.reroute(next));
    if (next !== previous) await this.commit(previous, next);
    for (const change of this.publishing.splice(0)) change.resolve(this.state as ClusterState);
    if (this.highestTermSeen > this.term) this.end('another master is in a later term');
  }

  private async commit(previous: ClusterState, changed: ClusterState): Promise<void> {
    const { runtime, membership } = this.context;
    const masterNodeId = membership.localNode.id;
    const state = {
      ...changed,
      term: this.term,
      version: previous.version + 1,
      stateUuid: runtime.random.uuid(),
      masterNodeId,
    };
    const diff = diffStates(previous, state);
    this.followers.track(state);
    const isCommitted = await publish(this.context, state, diff, (node, answer) => this.heard(node, answer));
    if (!isCommitted) return this.end('too few masters stored its state');
    if (this.hasEnded) return;
    this.state = state;
    this.followers.announce(state, diff);
    this.events.committed();
  }

  private heard(node: Node, { term, ballot, accepted }: AcceptResponse): void {
    this.highestTermSeen = Math.max(this.highestTermSeen, term);
    if (ballot?.term === this.term && this.context.acceptor.mayCount(ballot)) this.ballots.set(node.id, ballot);
    if (term > this.term && !this.isBusy) return this.end('another master is in a later term');
    if (!accepted || this.answered.has(node.id)) return;
    this.answered.add(node.id);
    this.reviewVoting();
  }

  private firstState(accepted: ClusterState): ClusterState {
    const { membership, runtime } = this.context;
    const { localNode, silentLeader, discovery, identity } = membership;
    const voters = [...discovery.masters.values()].filter(({ id }) => id !== localNode.id && this.ballots.has(id));
    let state = [...voters, localNode].reduce((current, node) => withNode(current, node, this.placement), accepted);
    // Its silence has been waited out once. Its shards should not have to wait for that a second time.
    if (silentLeader !== undefined && !this.ballots.has(silentLeader.id))
      state = withoutNode(state, silentLeader, this.placement);
    const isFullRestart = [...this.ballots.values()].every(({ restarted }) => restarted);
    return {
      ...state,
      clusterName: identity.clusterName,
      clusterUuid: state.clusterUuid || runtime.random.uuid(),
      transientSettings: isFullRestart ? '' : state.transientSettings,
    };
  }

  /**
   * A configuration changes only once the last change is committed, which the first state of a term cannot know, and
   * only to one in which this leader would have won too.
   */
  private withVoting(state: ClusterState): ClusterState {
    if (this.state === undefined) return state;
    const voting = votingOf(state);
    const wanted = wantedConfiguration(state, this.context.membership.localNode.id);
    const accepted = isMajority(wanted, new Set(this.ballots.keys())) ? wanted : voting.accepted;
    if (accepted === voting.accepted && sameMembers(voting.committed, accepted)) return state;
    return { ...state, voting: { ...voting, committed: voting.accepted, accepted } };
  }
}
