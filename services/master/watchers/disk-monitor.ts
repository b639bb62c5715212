import { DataServiceDefinition, type DiskUsageResponse } from '#proto/internal/data.js';
import type { ClusterState, Node } from '#proto/internal/state.js';
import { clusterSettings, nodesWithRole } from '#shared/cluster/state.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { diskSettings } from '#shared/settings/disk-settings.js';
import { Disks } from '../allocation/facts.js';
import type { MasterContext } from '../context.js';
import { liftFloodBlocks, nodesAbove, updateFloodBlocks } from './flood-stage.js';
import { submitReroute, type Watcher } from './watcher.js';

const USAGE_TIMEOUT_MS = 5000;
/** While a node is short of space or silent, so that a block is set, and lifted, soon. */
const ALERT_INTERVAL_MS = 2000;

/** Polls the data nodes' disks, for the disk decider and for the flood-stage block. */
export class DiskMonitor implements Watcher {
  disks = new Disks();
  private timer: Timer | undefined;
  /** The nodes and settings that the current round of polls is for. An answer to an earlier round is dropped. */
  private round: { readonly subject: string; readonly enabled: boolean } | undefined;
  private flooded: string[] = [];

  constructor(private readonly context: MasterContext) {}

  observe(state: ClusterState): void {
    const settings = clusterSettings(state);
    const subject = JSON.stringify([
      nodesWithRole(state, 'data').map(({ ephemeralId }) => ephemeralId),
      Object.values(diskSettings).map(({ key }) => settings.values.get(key)),
    ]);
    if (subject === this.round?.subject) return;
    const enabled = settings.get(diskSettings.enabled);
    const wasEnabled = this.round?.enabled === true;
    this.round = { subject, enabled };
    this.pollAfter(0);
    if (wasEnabled && !enabled) void submitReroute(this.context, 'disk thresholds disabled', liftFloodBlocks);
  }

  reset(): void {
    this.timer?.cancel();
    this.round = undefined;
    this.disks = new Disks();
    this.flooded = [];
  }

  private pollAfter(delayMs: number): void {
    this.timer?.cancel();
    this.timer = this.context.runtime.clock.after(delayMs, () => void this.poll());
  }

  private async poll(): Promise<void> {
    const { round } = this;
    const { state } = this.context.leadership;
    if (round === undefined || state === undefined) return;
    const nodes = nodesWithRole(state, 'data');
    const answers = await Promise.all(nodes.map((node) => this.ask(node)));
    if (this.round !== round) return;

    const disks = new Disks(new Map(answers.filter((answer) => answer !== undefined)));
    this.disks = disks;
    const isAlert = disks.byNode.size < nodes.length || nodesAbove('high', state, disks).length > 0;
    const intervalMs = clusterSettings(state).get(diskSettings.pollIntervalMs);
    this.pollAfter(round.enabled && isAlert ? Math.min(intervalMs, ALERT_INTERVAL_MS) : intervalMs);
    if (!round.enabled) return;
    this.warnOfFloods(state);
    await submitReroute(this.context, 'disk usage', (latest) =>
      clusterSettings(latest).get(diskSettings.enabled) ? updateFloodBlocks(latest, disks) : latest,
    );
  }

  private async ask(node: Node): Promise<[string, DiskUsageResponse] | undefined> {
    try {
      const data = this.context.transport.connect(DataServiceDefinition, node.transportAddress);
      return [node.id, await data.diskUsage({}, { timeoutMs: USAGE_TIMEOUT_MS })];
    } catch (error) {
      this.context.runtime.log.debug({ err: error }, `node [${node.name}] did not report its disk usage`);
      return undefined;
    }
  }

  private warnOfFloods(state: ClusterState): void {
    const flooded = nodesAbove('floodStage', state, this.disks);
    for (const nodeId of flooded.filter((id) => !this.flooded.includes(id))) {
      const name = state.nodes.get(nodeId)?.name;
      this.context.runtime.log.warn(`the disk of node [${name}] is above the flood stage: its indices refuse writes`);
    }
    this.flooded = flooded;
  }
}
