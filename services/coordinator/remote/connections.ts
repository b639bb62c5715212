// The one place that connects to other clusters.
import { CrossClusterServiceDefinition } from '#proto/internal/remote.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { asPleiadError, hasType, PleiadError } from '#shared/errors/error.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { isTransportFailure } from '#shared/rpc/transport.js';
import { type RemoteCluster, remoteClustersIn } from '#shared/settings/remote-settings.js';
import { Settings } from '#shared/settings/setting.js';
import type { CoordinatorContext } from '../context.js';

/** A slow search and a frozen node look the same. So a seed that owes an answer is pinged this often. */
const PING_INTERVAL_MS = 1000;

export type CrossClusterService = Service<typeof CrossClusterServiceDefinition>;
export type Question<Answer> = (remote: CrossClusterService, call: Call) => Promise<Answer>;

/** Talks to seeds and to no other node, and to none until it is asked to. */
export class RemoteConnections {
  /** The seeds that have been called, each with whether it answered the last time. */
  private readonly answered = new Map<string, boolean>();
  /** By seed. The calls that wait on one share its ping. */
  private readonly pings = new Map<string, Promise<PleiadError | undefined>>();
  private configured: { settings: Settings; clusters: Map<string, RemoteCluster> } | undefined;

  constructor(private readonly context: CoordinatorContext) {
    context.view.subscribe(() => this.closeFormerSeeds());
  }

  /** By alias. */
  get clusters(): ReadonlyMap<string, RemoteCluster> {
    const { view, settings: ofNode = Settings.EMPTY } = this.context;
    const settings = clusterSettings(view.state);
    if (this.configured?.settings !== settings) {
      this.configured = { settings, clusters: remoteClustersIn(ofNode, settings) };
    }
    return this.configured.clusters;
  }

  /** Tries each seed once, those that failed lately last. The question must be one that can be asked twice. */
  async ask<Answer>(cluster: RemoteCluster, call: Call, question: Question<Answer>): Promise<Answer> {
    const { clock } = this.context.runtime;
    const deadlineMs = clock.elapsed() + (call.timeoutMs ?? Infinity);
    const hasFailed = (seed: string): number => Number(this.answered.get(seed) === false);
    let failure: PleiadError | undefined;
    for (const seed of cluster.seeds.toSorted((a, b) => hasFailed(a) - hasFailed(b))) {
      const timeoutMs = call.timeoutMs === undefined ? undefined : Math.ceil(deadlineMs - clock.elapsed());
      if (failure !== undefined && timeoutMs !== undefined && timeoutMs <= 0) break;
      try {
        return await this.askSeed(cluster, seed, { ...call, timeoutMs }, question);
      } catch (error) {
        if (!isFaultOfSeed(error)) throw error;
        this.answered.set(seed, false);
        failure = asPleiadError(error);
      }
    }
    const reason = `remote cluster [${cluster.alias}] is unavailable: ${failure?.message}`;
    throw new PleiadError(503, 'connect_transport_exception', reason, { cause: failure });
  }

  /** Resolves to why the seed did not answer, if it did not. */
  ping({ pingTimeoutMs }: RemoteCluster, seed: string): Promise<PleiadError | undefined> {
    let ping = this.pings.get(seed);
    if (ping === undefined) {
      ping = this.sendPing(seed, pingTimeoutMs).finally(() => this.pings.delete(seed));
      this.pings.set(seed, ping);
    }
    return ping;
  }

  private async sendPing(seed: string, timeoutMs: number): Promise<PleiadError | undefined> {
    try {
      await this.connect(seed).ping({}, { timeoutMs });
      this.answered.set(seed, true);
      return undefined;
    } catch (error) {
      this.answered.set(seed, false);
      // If its host has vanished, only a new connection will find it again. The waiting calls hear why first.
      if (hasType(error, 'receive_timeout_transport_exception')) {
        this.context.runtime.clock.after(0, () => this.disconnect(seed));
      }
      return asPleiadError(error);
    }
  }

  /** Gives the call up when a ping fails. */
  private async askSeed<Answer>(
    cluster: RemoteCluster,
    seed: string,
    call: Call,
    question: Question<Answer>,
  ): Promise<Answer> {
    const { clock } = this.context.runtime;
    const cancellation = new CancellationSource();
    const stopListening = call.cancellation?.onCancel(() => cancellation.cancel());
    let isWaiting = true;
    let silence: PleiadError | undefined;
    const check = async (): Promise<void> => {
      const failure = await this.ping(cluster, seed);
      if (!isWaiting) return;
      silence = failure;
      if (failure === undefined) timer = clock.after(PING_INTERVAL_MS, () => void check());
      else cancellation.cancel();
    };
    let timer = clock.after(PING_INTERVAL_MS, () => void check());
    try {
      const answer = await question(this.connect(seed), { timeoutMs: call.timeoutMs, cancellation });
      this.answered.set(seed, true);
      return answer;
    } catch (error) {
      throw silence ?? error;
    } finally {
      isWaiting = false;
      timer.cancel();
      stopListening?.();
    }
  }

  private connect(seed: string): CrossClusterService {
    if (!this.answered.has(seed)) this.answered.set(seed, true);
    return this.context.transport.connect(CrossClusterServiceDefinition, seed);
  }

  /** A cluster may be its own remote. The connections to its nodes are not ours to close. */
  private disconnect(seed: string): void {
    const { transport, view } = this.context;
    if (![...view.state.nodes.values()].some((node) => node.transportAddress === seed)) transport.disconnect(seed);
  }

  private closeFormerSeeds(): void {
    if (this.answered.size === 0) return;
    const seeds = new Set([...this.clusters.values()].flatMap((cluster) => cluster.seeds));
    for (const seed of this.answered.keys()) {
      if (seeds.has(seed)) continue;
      this.answered.delete(seed);
      this.disconnect(seed);
    }
  }
}

/** Another seed may do better: this one is gone, or is not in touch with its cluster. */
function isFaultOfSeed(error: unknown): boolean {
  if (isTransportFailure(error)) return true;
  return hasType(error, 'no_node_available_exception', 'cluster_block_exception') && error.status === 503;
}
