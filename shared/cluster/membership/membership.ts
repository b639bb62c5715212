import {
  ElectionServiceDefinition,
  type HeartbeatRequest,
  type HeartbeatResponse,
  MembershipServiceDefinition,
  type Update,
} from '#proto/internal/coordination.js';
import type { Node } from '#proto/internal/state.js';
import { shardNotAvailable } from '../../errors/common.js';
import { asPleiadError } from '../../errors/error.js';
import type { Service } from '../../rpc/service.js';
import type { Disk } from '../../runtime/disk.js';
import { sleep } from '../../runtime/runtime.js';
import type { ClusterView } from '../cluster-view.js';
import { emptyState, nodesWithRole } from '../state.js';
import { AppliedState, stateAfter } from './applied-state.js';
import { Discovery, type DiscoveryOptions } from './discovery.js';
import { checkWhile, isSilence } from './health-check.js';
import { Identity, refusal } from './identity.js';
import { decodeNews } from './news.js';

const JOIN_TIMEOUT_MS = 5000;
const CATCH_UP_MS = 5000;
const HOLD_MS_MAX = 1000;

export interface MembershipOptions extends DiscoveryOptions {
  readonly localNode: Node;
  readonly clusterName: string;
  readonly disk: Disk;
  readonly dataPath: string;
}

/** Every node's part in the cluster: it finds the leader, joins it, applies what it commits, and notices its loss. */
export class Membership extends AppliedState implements ClusterView {
  readonly localNode: Node;
  readonly identity: Identity;
  readonly discovery: Discovery;
  /** How states have reached this node. */
  readonly updates = { fullStates: 0, compatibleDiffs: 0, incompatibleDiffs: 0 };
  /** The last leader, if it was lost by falling silent. */
  silentLeader: Node | undefined;
  /** Called when discovery has news that may make an election possible. */
  onMasterFound = (): void => {};

  /** Rises whenever this node leaves a leader, which ends the loop that watches it. */
  private tenure = 0;
  /** The ephemeral ids of the nodes that have been asked to take this one in. */
  private readonly joining = new Set<string>();
  private settling: Promise<void> | undefined;
  private isPulling = false;
  private isRunning = false;

  constructor(private readonly options: MembershipOptions) {
    super(options.runtime, emptyState(options.clusterName));
    this.localNode = options.localNode;
    this.identity = new Identity(options.localNode, options.clusterName, options.disk, options.dataPath);
    this.discovery = new Discovery(options, this.identity, {
      foundLeader: (leader) => void this.join(leader),
      foundMaster: () => this.onMasterFound(),
    });
  }

  open(): Promise<void> {
    return this.identity.load();
  }

  start(): void {
    const { transport, broadcast } = this.options;
    this.isRunning = true;
    transport.serve(MembershipServiceDefinition, { heartbeat: (request) => this.heartbeat(request) });
    broadcast.subscribe('diffs', (message) => {
      if (this.apply({ state: undefined, diff: decodeNews(message) })) this.pull();
    });
    if (this.localNode.roles.includes('master')) this.discovery.learn(this.localNode.transportAddress);
    this.discovery.start();
  }

  stop(): void {
    this.isRunning = false;
    this.tenure++;
    this.discovery.stop();
  }

  async catchUp(version: number): Promise<void> {
    if (this.state.version >= version) return;
    this.pull();
    if (await this.until((state) => state.version >= version, CATCH_UP_MS)) return;
    throw shardNotAvailable(`node [${this.localNode.name}] cannot get cluster state [${version}]`);
  }

  /** Follows `leader`, if that takes this node in. Never rejects. */
  async join(leader: Node): Promise<void> {
    const { ephemeralId } = leader;
    if (!this.isRunning || this.joining.has(ephemeralId)) return;
    this.joining.add(ephemeralId);
    try {
      const { state } = await this.electionAt(leader).join(
        { sender: this.identity.sender },
        { timeoutMs: JOIN_TIMEOUT_MS },
      );
      if (state === undefined) return;
      if (this.identity.clusterUuid === '') {
        await (this.settling ??= this.identity.settle(state.clusterUuid).finally(() => (this.settling = undefined)));
      }
      if (!this.isRunning || state.clusterUuid !== this.identity.clusterUuid || state.term < this.state.term) return;
      this.follow(leader);
      if (!this.apply({ state, diff: undefined })) this.notify();
      void this.watch(leader);
    } catch (error) {
      this.discovery.warnOnce(error);
    } finally {
      this.joining.delete(ephemeralId);
    }
  }

  private follow(leader: Node): void {
    if (this.leader?.ephemeralId !== leader.ephemeralId)
      this.runtime.log.info(`the elected master is [${leader.name}]`);
    this.leader = leader;
    this.silentLeader = undefined;
    this.discovery.stop();
  }

  private async watch(leader: Node): Promise<void> {
    const tenure = ++this.tenure;
    const error = await checkWhile(
      () => this.tenure === tenure,
      async (holdMs, timeoutMs) => this.apply(await this.report(leader, holdMs, timeoutMs)),
    );
    if (error === undefined) return;
    this.runtime.log.warn(`lost the elected master [${leader.name}]: ${asPleiadError(error).message}`);
    this.leader = undefined;
    this.silentLeader = isSilence(error) ? leader : undefined;
    // Until it answers a probe, no election waits for its vote.
    if (this.silentLeader !== undefined) this.discovery.masters.delete(leader.transportAddress);
    this.discovery.start();
    this.notify();
  }

  private report(leader: Node, holdMs: number, timeoutMs: number): Promise<Update> {
    const { ephemeralId } = this.localNode;
    const { version, stateUuid } = this.state;
    return this.electionAt(leader).watch({ ephemeralId, version, stateUuid, holdMs }, { timeoutMs });
  }

  /** Tells the leader what this node has applied, and takes whatever is newer. If it fails, the watch does both. */
  private pull(): void {
    if (this.leader === undefined || this.isPulling) return;
    this.isPulling = true;
    const { version } = this.state;
    this.report(this.leader, 0, CATCH_UP_MS).then(
      (update) => {
        this.isPulling = false;
        if (this.apply(update) || this.state.version > version) this.pull();
      },
      () => (this.isPulling = false),
    );
  }

  /** Returns whether the update was news. */
  private apply(update: Update): boolean {
    const previous = this.state;
    const next = stateAfter(previous, update);
    if (next === undefined && (update.diff?.changed?.version ?? 0) > previous.version) this.updates.incompatibleDiffs++;
    if (!this.isRunning || next === undefined || next.version <= previous.version) return false;
    if (next.clusterUuid !== this.identity.clusterUuid) return false;
    this.state = next;
    this.updates[update.state ? 'fullStates' : 'compatibleDiffs']++;
    for (const { transportAddress } of nodesWithRole(next, 'master')) this.discovery.learn(transportAddress);
    const addresses = new Set([...next.nodes.values()].map((node) => node.transportAddress));
    for (const { transportAddress } of previous.nodes.values()) {
      if (!addresses.has(transportAddress)) this.options.transport.disconnect(transportAddress);
    }
    this.notify();
    return true;
  }

  private async heartbeat({ sender, term, ephemeralId, holdMs }: HeartbeatRequest): Promise<HeartbeatResponse> {
    const leader = this.identity.verify(sender);
    if (ephemeralId !== this.localNode.ephemeralId) throw refusal(`node [${this.localNode.name}] has restarted`);
    if (term < this.state.term) throw refusal(`term [${term}] has given way to [${this.state.term}]`);
    if (this.leader?.ephemeralId !== leader.ephemeralId) void this.join(leader);
    await sleep(this.runtime.clock, Math.min(holdMs, HOLD_MS_MAX));
    return {};
  }

  private electionAt(node: Node): Service<typeof ElectionServiceDefinition> {
    return this.options.transport.connect(ElectionServiceDefinition, node.transportAddress);
  }
}
