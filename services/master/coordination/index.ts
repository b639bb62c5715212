import { ElectionServiceDefinition } from '#proto/internal/coordination.js';
import type { ClusterState } from '#proto/internal/state.js';
import { notMaster } from '#shared/errors/common.js';
import type { Disk } from '#shared/runtime/disk.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { Acceptor } from './acceptor.js';
import { type Ballots, Candidate } from './candidate.js';
import type { CoordinationContext } from './context.js';
import { createElectionService } from './election-service.js';
import { Leader } from './leader.js';
import type { Leadership, PendingChange, Placement } from './leadership.js';

const ANNOUNCE_INTERVAL_MS = 500;

export interface CoordinationOptions extends Omit<CoordinationContext, 'acceptor'> {
  readonly disk: Disk;
  readonly dataPath: string;
  /** Names or addresses. They count only until the cluster has formed. */
  readonly initialMasterNodes: readonly string[];
}

export async function openCoordination(options: CoordinationOptions): Promise<Coordination> {
  const acceptor = new Acceptor(options.membership, options.disk, options.dataPath);
  await acceptor.load();
  return new Coordination({ ...options, acceptor }, options.initialMasterNodes);
}

/** A master-eligible node, through its terms as candidate, follower and leader. */
export class Coordination implements Leadership {
  private leader: Leader | undefined;
  private candidate: Candidate | undefined;
  private readonly listeners: (() => void)[] = [];
  private announcement: Timer | undefined;

  constructor(
    private readonly context: CoordinationContext,
    private readonly initialMasterNodes: readonly string[],
  ) {}

  get state(): ClusterState | undefined {
    return this.leader?.state;
  }

  /** Whether this node has accepted a state that it has not seen committed. */
  get hasPendingState(): boolean {
    return this.context.acceptor.accepted.version > this.context.membership.state.version;
  }

  start(placement: Placement): Leadership {
    const { context, initialMasterNodes } = this;
    const { membership, acceptor, transport } = context;
    const candidate = (this.candidate = new Candidate(context, {
      initialMasterNodes,
      leads: () => this.leader !== undefined,
      won: (term, ballots) => this.lead(placement, term, ballots),
      gainedVote: () => this.leader?.reviewVoting(),
    }));
    acceptor.onNewTerm = () => this.leader?.end('a later term has begun');
    membership.onMasterFound = () => candidate.review();
    membership.subscribe(() => candidate.review());
    transport.serve(
      ElectionServiceDefinition,
      createElectionService(context, placement, () => this.leader),
    );
    this.announce();
    return this;
  }

  async stop(): Promise<void> {
    this.announcement?.cancel();
    this.candidate?.stop();
    this.leader?.end('the node is stopping');
    await this.context.acceptor.close();
  }

  submit(source: string, change: (state: ClusterState) => ClusterState): Promise<ClusterState> {
    return this.leader?.submit(source, change) ?? Promise.reject(notMaster(this.context.membership.localNode.name));
  }

  async acknowledged(version: number, timeoutMs: number): Promise<boolean> {
    return this.leader?.followers.acknowledged(version, timeoutMs) ?? false;
  }

  pendingChanges(): PendingChange[] {
    return this.leader?.pendingChanges() ?? [];
  }

  subscribe(listener: () => void): void {
    this.listeners.push(listener);
  }

  private lead(placement: Placement, term: number, ballots: Ballots): void {
    const { membership } = this.context;
    const notify = (): void => this.listeners.forEach((listener) => listener());
    let hasCommitted = false;
    this.leader = new Leader(this.context, placement, term, ballots, {
      committed: () => {
        if (!hasCommitted) void membership.join(membership.localNode);
        hasCommitted = true;
        notify();
      },
      ended: (higherTerm) => {
        this.leader = undefined;
        this.candidate?.sawTerm(higherTerm);
        this.candidate?.review();
        notify();
      },
    });
  }

  private announce(): void {
    const { broadcast, membership, runtime } = this.context;
    broadcast.publish('masters', Buffer.from(membership.localNode.transportAddress));
    this.announcement = runtime.clock.after(ANNOUNCE_INTERVAL_MS, () => this.announce());
  }
}
