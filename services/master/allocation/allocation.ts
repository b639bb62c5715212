import assert from 'node:assert';
import {
  type ClusterState,
  CopyState,
  type IndexState,
  type Node,
  type ShardCopy,
  type ShardGroup,
} from '#proto/internal/state.js';
import { isActive, isAssigned, isRelocationTarget, primaryOf } from '#shared/cluster/shards.js';
import { clusterSettings, nodesWithRole, withIndices } from '#shared/cluster/state.js';
import type { Settings } from '#shared/settings/setting.js';
import type { Subject } from './decider.js';
import { type Facts, shardKey } from './facts.js';

/** What one data node carries. A copy that is moving counts where it is going. */
export class NodeLoad {
  copies = 0;
  primaryRecoveries = 0;
  incomingRecoveries = 0;
  outgoingRecoveries = 0;
  /** What its copies will add to the disk usage that it last reported. */
  arrivingBytes = 0;
  /** How much of that usage belongs to copies that are not leaving. */
  stayingBytes = 0;

  constructor(
    readonly node: Node,
    /** Its place in `Allocation.loads`. */
    readonly ordinal: number,
  ) {}
}

/**
 * A draft of the next routing, with the running totals that deciders ask for.
 * Indices are known by their objects in `state`, whose own `shards` do not follow the draft.
 */
export class Allocation {
  readonly settings: Settings;
  readonly loads: readonly NodeLoad[];
  relocations = 0;
  /** These two leave out the targets of relocations. */
  inactivePrimaries = 0;
  inactiveCopies = 0;

  private readonly loadsById: ReadonlyMap<string, NodeLoad>;
  private readonly drafts = new Map<IndexState, ShardGroup[]>();
  private readonly spreads = new Map<IndexState, number[]>();

  constructor(
    readonly state: ClusterState,
    readonly facts: Facts,
    /** An operator's commands are carried out even where automatic allocation is disabled. */
    readonly manual = false,
  ) {
    this.settings = clusterSettings(state);
    this.loads = nodesWithRole(state, 'data').map((node, ordinal) => new NodeLoad(node, ordinal));
    this.loadsById = new Map(this.loads.map((load) => [load.node.id, load]));
    for (const index of state.indices.values()) {
      index.shards.forEach((group, shard) => this.tally(index, shard, group, 1));
    }
  }

  loadOf(nodeId: string): NodeLoad {
    const load = this.loadsById.get(nodeId);
    assert(load !== undefined, 'a copy is assigned to a node that is no data node of the cluster');
    return load;
  }

  groupOf(index: IndexState, shard: number): ShardGroup {
    return this.groupsOf(index)[shard];
  }

  copiesOf(index: IndexState, shard: number): readonly ShardCopy[] {
    return this.groupOf(index, shard).copies;
  }

  /** The copies that pass `test`, as they are now. */
  subjects(test: (copy: ShardCopy) => boolean, indices: Iterable<IndexState> = this.state.indices.values()): Subject[] {
    const subjects: Subject[] = [];
    for (const index of indices) {
      this.groupsOf(index).forEach((group, shard) => {
        for (const copy of group.copies) if (test(copy)) subjects.push({ index, shard, copy });
      });
    }
    return subjects;
  }

  /** How many copies of the index each node carries, by ordinal. */
  spreadOf(index: IndexState): number[] {
    let spread = this.spreads.get(index);
    if (spread === undefined) {
      spread = new Array<number>(this.loads.length).fill(0);
      for (const { copies } of this.groupsOf(index)) {
        for (const copy of copies) if (isStaying(copy)) spread[this.loadOf(copy.nodeId).ordinal]++;
      }
      this.spreads.set(index, spread);
    }
    return spread;
  }

  update({ index, shard }: Omit<Subject, 'copy'>, change: (group: ShardGroup) => ShardGroup): void {
    const previous = this.groupOf(index, shard);
    const next = change(previous);
    const draft = this.drafts.get(index) ?? [...index.shards];
    draft[shard] = next;
    this.drafts.set(index, draft);
    this.tally(index, shard, previous, -1);
    this.tally(index, shard, next, 1);
  }

  /** Counts a copy that waits its turn for a node, so that the copies after it do not all choose that node too. */
  reserve(index: IndexState, load: NodeLoad): void {
    this.spreadOf(index)[load.ordinal]++;
    load.copies++;
  }

  toState(): ClusterState {
    const changed = [...this.drafts].map(([index, shards]) => ({ ...index, shards: [...shards] }));
    return withIndices(this.state, changed);
  }

  private groupsOf(index: IndexState): readonly ShardGroup[] {
    return this.drafts.get(index) ?? index.shards;
  }

  private tally(index: IndexState, shard: number, group: ShardGroup, sign: 1 | -1): void {
    const spread = this.spreads.get(index);
    for (const copy of group.copies) {
      if (isRelocationTarget(copy)) this.relocations += sign;
      else if (!isActive(copy)) this.inactiveCopies += sign;
      if (copy.primary && !isActive(copy)) this.inactivePrimaries += sign;
      if (!isStaying(copy)) continue;

      const load = this.loadOf(copy.nodeId);
      load.copies += sign;
      if (spread !== undefined) spread[load.ordinal] += sign;
      if (copy.state === CopyState.INITIALIZING) this.tallyRecovery(group, copy, sign);
      if (this.facts.disks.shardBytes.size > 0) this.tallyBytes(shardKey(index.uuid, shard), copy, sign);
    }
  }

  private tallyRecovery(group: ShardGroup, copy: ShardCopy, sign: number): void {
    if (copy.primary) {
      this.loadOf(copy.nodeId).primaryRecoveries += sign;
    } else {
      this.loadOf(copy.nodeId).incomingRecoveries += sign;
      this.loadOf(primaryOf(group).nodeId).outgoingRecoveries += sign;
    }
  }

  private tallyBytes(key: string, copy: ShardCopy, sign: number): void {
    const { byNode, shardBytes } = this.facts.disks;
    const load = this.loadOf(copy.nodeId);
    const reportedBytes = byNode.get(copy.nodeId)?.shardBytes.get(key);
    load.stayingBytes += sign * (reportedBytes ?? 0);
    // A copy that arrived after the node's last report is as much news to that report as one on its way.
    if (reportedBytes === undefined || copy.state === CopyState.INITIALIZING) {
      load.arrivingBytes += sign * ((shardBytes.get(key) ?? 0) - (reportedBytes ?? 0));
    }
  }
}

/** Whether the copy is on a node, and not moving away. */
export function isStaying(copy: ShardCopy): boolean {
  return isAssigned(copy) && copy.state !== CopyState.RELOCATING;
}
