import { ElectionServiceDefinition } from '#proto/internal/coordination.js';
import type { Node } from '#proto/internal/state.js';
import { asPleiadError, hasType } from '../../errors/error.js';
import type { Transport } from '../../rpc/transport.js';
import type { Runtime, Timer } from '../../runtime/runtime.js';
import type { Broadcast } from '../broadcast.js';
import type { Identity } from './identity.js';

const PROBE_TIMEOUT_MS = 2000;
/** Rounds are quick at first, when an election is likely to be under way, and slow down from there. */
const ROUND_MS_MIN = 50;
const ROUND_MS_MAX = 1000;
const ADDRESSES_MAX = 256;
const WARNINGS_MAX = 64;

export interface DiscoveryOptions {
  readonly runtime: Runtime;
  readonly transport: Transport;
  readonly broadcast: Broadcast;
  seedAddresses(): Promise<string[]>;
}

export interface DiscoveryListener {
  foundLeader(leader: Node): void;
  foundMaster(): void;
}

/** Looks for master-eligible nodes, and through them for the leader, for as long as this node follows none. */
export class Discovery {
  /** The masters that answered their last probe, by address. */
  readonly masters = new Map<string, Node>();
  /** Whether one of them has been part of a cluster. */
  hasSeenCluster = false;

  private readonly addresses = new Set<string>();
  private readonly probing = new Set<string>();
  private readonly warnings = new Set<string>();
  private nextRound: Timer | undefined;

  constructor(
    private readonly options: DiscoveryOptions,
    private readonly identity: Identity,
    private readonly listener: DiscoveryListener,
  ) {
    options.broadcast.subscribe('masters', (message) => this.learn(Buffer.from(message).toString()));
  }

  start(): void {
    if (this.nextRound === undefined) this.round(0);
  }

  stop(): void {
    this.nextRound?.cancel();
    this.nextRound = undefined;
  }

  learn(address: string): void {
    if (this.addresses.has(address)) return;
    if (this.addresses.size === ADDRESSES_MAX) this.addresses.delete([...this.addresses][0]);
    this.addresses.add(address);
    if (this.nextRound !== undefined) void this.probe(address);
  }

  /** A refusal comes again at every round, and is worth telling once. */
  warnOnce(error: unknown): void {
    const { message } = asPleiadError(error);
    if (!hasType(error, 'coordination_state_rejected_exception') || this.warnings.has(message)) return;
    if (this.warnings.size === WARNINGS_MAX) this.warnings.clear();
    this.warnings.add(message);
    this.options.runtime.log.warn(`cannot join: ${message}`);
  }

  private round(number: number): void {
    const { runtime, seedAddresses } = this.options;
    this.nextRound = runtime.clock.after(Math.min(ROUND_MS_MIN * 1.2 ** number, ROUND_MS_MAX), () =>
      this.round(number + 1),
    );
    for (const address of this.addresses) void this.probe(address);
    void seedAddresses().then((seeds) => seeds.forEach((seed) => this.learn(seed)));
  }

  private async probe(address: string): Promise<void> {
    if (this.probing.has(address)) return;
    this.probing.add(address);
    try {
      const election = this.options.transport.connect(ElectionServiceDefinition, address);
      const answer = await election.probe({ sender: this.identity.sender }, { timeoutMs: PROBE_TIMEOUT_MS });
      const master = this.identity.verify(answer.sender);
      this.masters.set(address, master);
      this.hasSeenCluster ||= answer.sender?.clusterUuid !== '';
      for (const other of answer.masterAddresses) this.learn(other);
      if (this.nextRound === undefined) return;
      if (answer.leads) this.listener.foundLeader(master);
      else this.listener.foundMaster();
    } catch (error) {
      this.masters.delete(address);
      this.warnOnce(error);
    } finally {
      this.probing.delete(address);
    }
  }
}
