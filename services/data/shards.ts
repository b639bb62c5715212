import { join } from 'node:path';
import type { ShardTarget, StoredCopy } from '#proto/internal/data.js';
import type { ClusterState, IndexState, ShardGroup, ShardId } from '#proto/internal/state.js';
import { isActive, isAssigned } from '#shared/cluster/shards.js';
import { corrupt, shardNotAvailable } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { DataContext } from './context.js';
import { LocalShard } from './shard/local-shard.js';
import { shardKey, shardName } from './shard/shard-context.js';
import { ShardFolder } from './shard/shard-folder.js';

const FOLDER_NAME = /^([\w-]+)\.(\d+)$/;

/** Keeps the copies that this node has open, and those that it has on disk, in line with the cluster state. */
export class Shards {
  /** Both by `shardKey`. */
  readonly open = new Map<string, LocalShard>();
  readonly folders = new Map<string, ShardFolder>();
  /** The uuids of the indices that this run has seen. */
  private known = new Set<string>();
  /** Those that are being emptied, and have not been assigned again since. */
  private readonly removing = new Set<ShardFolder>();
  private applied: ClusterState | undefined;

  constructor(
    private readonly context: DataContext,
    private readonly path: string,
  ) {}

  async load(): Promise<void> {
    const { disk, store, holds } = this.context;
    for (const name of await disk.list(this.path)) {
      const [, indexUuid, shard] = FOLDER_NAME.exec(name) ?? [];
      if (indexUuid !== undefined) await this.folderOf(indexUuid, Number(shard)).load();
    }
    await store.sweep(
      holds.held(),
      [...this.folders.values()].every((folder) => folder.isUnderstood),
    );
  }

  apply(state: ClusterState): void {
    const { localNode } = this.context.view;
    if (state === this.applied) return;
    this.applied = state;
    // Copies that were assigned to the node's last run are not this one's.
    const isMember = state.nodes.get(localNode.id)?.ephemeralId === localNode.ephemeralId;
    const assigned = new Set<string>();
    for (const index of isMember ? state.indices.values() : []) {
      index.shards.forEach((group, shard) => {
        if (this.assign(index, group, shard)) assigned.add(shardKey({ indexUuid: index.uuid, shard }));
      });
    }
    for (const [key, shard] of this.open) {
      if (assigned.has(key)) continue;
      this.open.delete(key);
      void shard.close();
    }
    if (isMember) this.removeUnneeded(state);
  }

  async find(target: ShardTarget | undefined): Promise<LocalShard> {
    const { view } = this.context;
    if (target?.shard === undefined) throw shardNotAvailable('the request names no shard');
    if (view.state.version < target.stateVersion) await view.catchUp(target.stateVersion);
    return this.require(target.shard);
  }

  require(id: ShardId): LocalShard {
    const shard = this.open.get(shardKey(id));
    if (shard !== undefined) return shard;
    throw shardNotAvailable(`node [${this.context.view.localNode.name}] has no copy of ${shardName(id)}`);
  }

  /** Waits for copies that are closing, which may be about to note their damage. */
  async stored(indexUuids: readonly string[]): Promise<StoredCopy[]> {
    const folders = [...this.folders].filter(
      ([, { indexUuid }]) => indexUuids.length === 0 || indexUuids.includes(indexUuid),
    );
    await Promise.all(folders.filter(([key]) => !this.open.has(key)).map(([, folder]) => folder.turns.run(() => {})));
    return folders.flatMap(
      ([
        ,
        {
          indexUuid,
          shard,
          label: { allocationId, damage },
        },
      ]) => {
        if (allocationId === '' && damage === '') return [];
        return [{ indexUuid, shard, allocationId, damage: damage === '' ? undefined : toFailure(corrupt(damage)) }];
      },
    );
  }

  async close(): Promise<void> {
    const shards = [...this.open.values()];
    this.open.clear();
    await Promise.all(shards.map((shard) => shard.close()));
    await Promise.all([...this.folders.values()].map((folder) => folder.turns.run(() => {})));
  }

  /** Returns whether the shard has a copy on this node. */
  private assign(index: IndexState, group: ShardGroup, shard: number): boolean {
    const copy = group.copies.find((each) => isAssigned(each) && each.nodeId === this.context.view.localNode.id);
    if (copy === undefined) return false;
    const key = shardKey({ indexUuid: index.uuid, shard });
    const existing = this.open.get(key);
    if (existing?.isAssignment(group, copy)) {
      existing.update(index, copy);
    } else {
      void existing?.close();
      const folder = this.folderOf(index.uuid, shard);
      this.removing.delete(folder);
      this.open.set(key, new LocalShard(this.context, folder, index, copy));
    }
    return true;
  }

  /** A folder goes when its index has been deleted, or when all of its shard's copies are running elsewhere. */
  private removeUnneeded(state: ClusterState): void {
    const indices = new Map([...state.indices.values()].map((index) => [index.uuid, index]));
    for (const [key, folder] of this.folders) {
      if (this.open.has(key) || this.removing.has(folder)) continue;
      const group = indices.get(folder.indexUuid)?.shards[folder.shard];
      const isDeleted = this.known.has(folder.indexUuid) || state.deletedIndices.includes(folder.indexUuid);
      const isReplaced = group?.copies.every(isActive) && !group.inSync.includes(folder.label.allocationId);
      if (group === undefined ? isDeleted : isReplaced) void this.remove(key, folder);
    }
    this.known = new Set(indices.keys());
  }

  private async remove(key: string, folder: ShardFolder): Promise<void> {
    this.removing.add(folder);
    try {
      await folder.turns.run(() => folder.remove());
      if (this.removing.has(folder)) this.folders.delete(key);
    } catch (error) {
      this.context.runtime.log.warn({ err: error }, `cannot remove [${folder.path}]`);
    } finally {
      this.removing.delete(folder);
    }
  }

  private folderOf(indexUuid: string, shard: number): ShardFolder {
    const key = shardKey({ indexUuid, shard });
    let folder = this.folders.get(key);
    if (folder === undefined)
      this.folders.set(key, (folder = new ShardFolder(this.context, join(this.path, key), indexUuid, shard)));
    return folder;
  }
}
