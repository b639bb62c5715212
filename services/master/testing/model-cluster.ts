import assert from 'node:assert';
import { type DiskUsageResponse, StoredCopy } from '#proto/internal/data.js';
import { type ClusterState, CopyState, Node, type ShardGroup } from '#proto/internal/state.js';
import { type RerouteCommand, type RerouteExplanation, RerouteRequest } from '#proto/v1/cluster.js';
import { CreateIndexRequest, PutIndexSettingsRequest } from '#proto/v1/indices.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { emptyState } from '#shared/cluster/state.js';
import type { JsonObject } from '#shared/json/json.js';
import { runCommands } from '../allocation/commands/run-commands.js';
import type { Subject } from '../allocation/decider.js';
import { Disks, type Facts, shardKey } from '../allocation/facts.js';
import { nodeLeft, reroute } from '../allocation/reroute.js';
import { shardFailed, shardStarted } from '../allocation/shard-reports.js';
import { putClusterSettings } from '../metadata/cluster-settings.js';
import { createIndex } from '../metadata/create-index.js';
import { putIndexSettings } from '../metadata/index-settings.js';

const ROUNDS_MAX = 10_000;

/** The master's own logic over make-believe data nodes, for tests and benchmarks. Each change ends with a reroute. */
export class ModelCluster {
  state = emptyState('model');
  nowMs = 0;
  readonly disks = new Map<string, DiskUsageResponse>();
  /** The allocation id on disk, by node id and shard key. A copy leaves one there once it has started. */
  readonly stores = new Map<string, Map<string, string>>();
  private ids = 0;

  constructor(
    nodes: readonly string[] = [],
    private readonly onChange?: (previous: ClusterState, next: ClusterState) => void,
  ) {
    for (const name of nodes) this.join(name);
  }

  facts(): Facts {
    return {
      nowMs: this.nowMs,
      disks: new Disks(this.disks),
      newAllocationId: () => `copy-${this.ids++}`,
      stores: {
        find: (index, shard, node) => {
          const allocationId = this.stores.get(node.id)?.get(shardKey(index.uuid, shard));
          return allocationId === undefined ? 'none' : StoredCopy.create({ allocationId });
        },
      },
    };
  }

  /** A node's id is its name. */
  join(name: string, fields: Partial<Node> = {}): void {
    const address = { host: name, transportAddress: `${name}:9300` };
    const node = Node.create({
      id: name,
      name,
      ephemeralId: `run-${this.ids++}`,
      roles: ['data'],
      ...address,
      ...fields,
    });
    this.commit({ ...this.state, nodes: new Map(this.state.nodes).set(name, node) });
  }

  leave(...names: string[]): void {
    for (const name of names) {
      const nodes = new Map([...this.state.nodes].filter(([id]) => id !== name));
      this.set(nodeLeft({ ...this.state, nodes }, name, this.nowMs));
    }
    this.commit();
  }

  createIndex(name: string, shards: number, replicas: number, others: JsonObject = {}): void {
    this.createIndices([name], shards, replicas, others);
  }

  createIndices(names: readonly string[], shards: number, replicas: number, others: JsonObject = {}): void {
    const settings = JSON.stringify({ number_of_shards: shards, number_of_replicas: replicas, ...others });
    for (const index of names) {
      this.set(createIndex(this.state, CreateIndexRequest.create({ index, settings }), `${index}-uuid`, this.nowMs));
    }
    this.commit();
  }

  setIndex(index: string, settings: JsonObject): void {
    const request = { indices: { expressions: [index] }, settings: JSON.stringify(settings) };
    this.commit(putIndexSettings(this.state, PutIndexSettingsRequest.create(request)));
  }

  setCluster(settings: JsonObject): void {
    this.commit(putClusterSettings(this.state, { persistent: JSON.stringify(settings), transient: '' }));
  }

  command(commands: Partial<RerouteCommand>[], options: Partial<RerouteRequest> = {}): RerouteExplanation[] {
    const rerouted = runCommands(this.state, RerouteRequest.create({ ...options, commands }), this.facts());
    this.set(rerouted.state);
    return rerouted.explanations;
  }

  wait(durationMs: number): void {
    this.nowMs += durationMs;
    this.commit();
  }

  /** Completes recoveries, except one that an earlier one of them has ended. */
  start(subjects = this.copies(CopyState.INITIALIZING)): void {
    for (const { index, shard, copy } of subjects) {
      const { nodeId, allocationId } = copy;
      const { primaryTerm, copies } = this.group(index.name, shard);
      if (!copies.some((each) => each.allocationId === allocationId)) continue;
      const stores = this.stores.get(nodeId) ?? new Map<string, string>();
      this.stores.set(nodeId, stores.set(shardKey(index.uuid, shard), allocationId));
      this.set(shardStarted(this.state, { shard: shardIdOf(index, shard), allocationId, primaryTerm }, this.nowMs));
    }
    this.commit();
  }

  /** With a term, the primary reports the copy. Without one, the copy reports itself. */
  fail(index: string, shard: number, allocationId: string, primaryTerm?: number): void {
    const shardId = { index, indexUuid: `${index}-uuid`, shard };
    this.commit(shardFailed(this.state, { shard: shardId, allocationId, primaryTerm, cause: undefined }, this.nowMs));
  }

  /** Completes recoveries until the allocator begins no more, and returns how many there were. */
  settle(): number {
    let recoveries = 0;
    for (let round = 0; round < ROUNDS_MAX; round++) {
      const initializing = this.copies(CopyState.INITIALIZING);
      if (initializing.length === 0) return recoveries;
      recoveries += initializing.length;
      this.start(initializing);
    }
    assert.fail('the allocator does not come to rest');
  }

  group(index: string, shard = 0): ShardGroup {
    return this.state.indices.get(index)?.shards[shard] ?? assert.fail(`no shard [${index}][${shard}]`);
  }

  copies(state: CopyState): Subject[] {
    return [...this.state.indices.values()].flatMap((index) =>
      index.shards.flatMap(({ copies }, shard) =>
        copies.filter((copy) => copy.state === state).map((copy) => ({ index, shard, copy })),
      ),
    );
  }

  /** Such as `a:STARTED b:INITIALIZING UNASSIGNED`, the primary first. */
  layout(index: string, shard = 0): string {
    const { copies } = this.group(index, shard);
    return copies.map(({ nodeId, state }) => `${nodeId && `${nodeId}:`}${CopyState[state]}`).join(' ');
  }

  /** The started copies on each node. */
  counts(): Record<string, number> {
    const counts = Object.fromEntries([...this.state.nodes.keys()].map((id) => [id, 0]));
    for (const { copy } of this.copies(CopyState.STARTED)) counts[copy.nodeId]++;
    return counts;
  }

  commit(state = this.state): void {
    this.set(state);
    this.set(reroute(state, this.facts()));
  }

  private set(state: ClusterState): void {
    this.onChange?.(this.state, state);
    this.state = state;
  }
}
