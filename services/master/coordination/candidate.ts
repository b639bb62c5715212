import { type Ballot, ElectionServiceDefinition } from '#proto/internal/coordination.js';
import type { Node } from '#proto/internal/state.js';
import { asPleiadError } from '#shared/errors/error.js';
import type { Timer } from '#shared/runtime/runtime.js';
import type { CoordinationContext } from './context.js';
import { firstConfiguration, isExcluded, isQuorum, votingOf } from './voting.js';

const VOTE_TIMEOUT_MS = 1500;
/** An attempt waits a random share of a span that grows by this much each time, so that rivals drift apart. */
const BACK_OFF_STEP_MS = 100;
const BACK_OFF_MS_MAX = 2000;
/** An excluded master stands in the end, since it may have accepted a state that no other has, and they need its vote. */
const EXCLUDED_ATTEMPTS_SAT_OUT = 6;

/** The votes of one term, by voter. More may come after it is won. */
export type Ballots = Map<string, Ballot>;

export interface Candidacy {
  readonly initialMasterNodes: readonly string[];
  leads(): boolean;
  won(term: number, ballots: Ballots): void;
  /** A vote has come in after the win. */
  gainedVote(): void;
}

/** Stands for election while this node sees no leader. */
export class Candidate {
  private highestTermSeen = 0;
  private attempts = 0;
  private timer: Timer | undefined;
  private isStanding = false;
  private isStopped = false;

  constructor(
    private readonly context: CoordinationContext,
    private readonly candidacy: Candidacy,
  ) {}

  /** Plans an attempt if one is called for, and none is planned or under way. */
  review(): void {
    const { runtime, membership, acceptor } = this.context;
    if (!this.isNeeded()) this.attempts = 0;
    if (!this.isNeeded() || this.isStanding || this.timer !== undefined) return;
    const voters = acceptor.isBootstrapped ? votingOf(acceptor.accepted).accepted : this.candidacy.initialMasterNodes;
    const hasNoRival = voters.length === 1 && this.attempts === 0;
    const spanMs = hasNoRival ? 0 : Math.min(BACK_OFF_MS_MAX, BACK_OFF_STEP_MS * (this.attempts + 1));
    if (membership.discovery.masters.size === 0) return;
    const term = this.latestTerm();
    this.timer = runtime.clock.after(spanMs * runtime.random.fraction(), () => void this.attempt(term));
  }

  sawTerm(term: number): void {
    this.highestTermSeen = Math.max(this.highestTermSeen, term);
  }

  stop(): void {
    this.isStopped = true;
    this.timer?.cancel();
  }

  private isNeeded(): boolean {
    const { leader, localNode } = this.context.membership;
    return !this.isStopped && !this.candidacy.leads() && (leader === undefined || leader.id === localNode.id);
  }

  private async attempt(plannedInTerm: number): Promise<void> {
    this.timer = undefined;
    this.isStanding = true;
    this.attempts++;
    try {
      await this.bootstrapIfDue();
      if (this.mayStand()) await this.stand(plannedInTerm);
    } catch (error) {
      this.context.runtime.log.warn(`cannot stand for election: ${asPleiadError(error).message}`);
    } finally {
      this.isStanding = false;
      this.review();
    }
  }

  private async bootstrapIfDue(): Promise<void> {
    const { acceptor, membership } = this.context;
    if (acceptor.isBootstrapped || membership.discovery.hasSeenCluster) return;
    const configuration = firstConfiguration(this.candidacy.initialMasterNodes, this.masters());
    if (configuration !== undefined) await acceptor.bootstrap(configuration);
  }

  private mayStand(): boolean {
    const { acceptor, membership } = this.context;
    const { id, name } = membership.localNode;
    const { committed, accepted } = votingOf(acceptor.accepted);
    const hasSeat = committed.includes(id) || accepted.includes(id);
    const isViable = isQuorum(acceptor.accepted, new Set(this.masters().map((node) => node.id)));
    // With too few masters there is no rival to back off from, but no point in spinning either.
    if (!isViable) this.attempts = 1;
    const givesWay = !hasSeat && isExcluded(acceptor.accepted, id, name) && this.attempts <= EXCLUDED_ATTEMPTS_SAT_OUT;
    return this.isNeeded() && isViable && !givesWay;
  }

  private async stand(plannedInTerm: number): Promise<void> {
    const { acceptor } = this.context;
    if (!(await this.canvass('preVote', acceptor.currentTerm, new Map())) || !this.isNeeded()) return;
    // A rival has begun a term meanwhile, and has probably won it.
    if (this.latestTerm() > plannedInTerm) return;

    const term = plannedInTerm + 1;
    const own = await acceptor.vote(term);
    if (own === undefined) return;
    const ballots: Ballots = new Map([[own.voterId, own]]);
    const hasWon = await this.canvass('vote', term, ballots);
    if (hasWon && acceptor.currentTerm === term && !this.isStopped) this.candidacy.won(term, ballots);
  }

  /** Resolves as soon as the ballots make a quorum, or once all have answered. */
  private canvass(method: 'preVote' | 'vote', term: number, ballots: Ballots): Promise<boolean> {
    const { acceptor, transport, membership } = this.context;
    const hasQuorum = (): boolean => isQuorum(acceptor.accepted, new Set(ballots.keys()));
    return new Promise((resolve) => {
      const answers = this.masters().map(async ({ transportAddress }) => {
        const election = transport.connect(ElectionServiceDefinition, transportAddress);
        const answer = await election[method](
          { sender: membership.identity.sender, term },
          { timeoutMs: VOTE_TIMEOUT_MS },
        );
        this.sawTerm(answer.term);
        if (answer.ballot?.term !== term || !acceptor.mayCount(answer.ballot)) return;
        ballots.set(answer.ballot.voterId, answer.ballot);
        if (hasQuorum()) resolve(true);
        if (method === 'vote') this.candidacy.gainedVote();
      });
      if (hasQuorum()) resolve(true);
      void Promise.allSettled(answers).then(() => resolve(false));
    });
  }

  private latestTerm(): number {
    return Math.max(this.context.acceptor.currentTerm, this.highestTermSeen);
  }

  private masters(): Node[] {
    return [...this.context.membership.discovery.masters.values()];
  }
}
