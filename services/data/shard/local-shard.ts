import { CopyState, type IndexState, type ShardCopy, type ShardGroup, type ShardId } from '#proto/internal/state.js';
import type { Schema } from '#proto/internal/storage.js';
import { groupOf, isActive, isAssigned, primaryOf, shardIdOf } from '#shared/cluster/shards.js';
import { indexSettings } from '#shared/cluster/state.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { asPleiadError, hasType, toFailure } from '#shared/errors/error.js';
import type { DataContext } from '../context.js';
import { reportUntil } from '../replication/leader-reports.js';
import { Replica } from '../replication/replica.js';
import { ReplicationGroup } from '../replication/replication-group.js';
import { PrimaryWriter } from '../write/primary-writer.js';
import { ShardActivity } from './activity.js';
import type { Engine } from './engine.js';
import { OpenCopy } from './open-copy.js';
import { type ShardContext, shardName } from './shard-context.js';
import type { ShardFolder } from './shard-folder.js';

/** One assignment of a shard copy to this node, from the state that makes it to the one that ends it. */
export class LocalShard {
  readonly id: ShardId;
  readonly context: ShardContext;
  readonly copy: OpenCopy;
  readonly replica: Replica;
  /** Resolves when it has opened, or failed to. */
  readonly opened: Promise<void>;
  assignment: ShardCopy;

  private readonly firstTerm: number;
  private primary: { readonly group: ReplicationGroup; readonly writer: PrimaryWriter } | undefined;
  private promotion: Promise<void> | undefined;
  private schema: Schema;
  private closing: Promise<void> | undefined;
  private isAbandoned = false;

  constructor(
    data: DataContext,
    folder: ShardFolder,
    private index: IndexState,
    assignment: ShardCopy,
  ) {
    const group = index.shards[folder.shard];
    this.id = shardIdOf(index, folder.shard);
    this.assignment = assignment;
    this.firstTerm = group.primaryTerm;
    this.schema = schemaOf(index);
    this.context = {
      ...data,
      id: this.id,
      activity: new ShardActivity(data.runtime.clock),
      settings: () => indexSettings(this.index),
      schema: () => this.schema,
      fail: (error) => this.fail(error),
    };
    this.copy = new OpenCopy(
      this.context,
      folder,
      assignment.recoverySource,
      assignment.primary ? undefined : primaryOf(group).nodeId,
    );
    this.replica = new Replica(this.context, this.copy, assignment.allocationId, group.primaryTerm);
    this.opened = this.copy.takeTurn(() => this.open(assignment)).catch((error: unknown) => this.fail(error));
  }

  /** A primary that is reopened from its store keeps its allocation id, and is a new assignment all the same. */
  isAssignment(group: ShardGroup, copy: ShardCopy): boolean {
    const isReopened = copy.primary && copy.state === CopyState.INITIALIZING && group.primaryTerm !== this.firstTerm;
    return isAssigned(copy) && copy.allocationId === this.assignment.allocationId && !isReopened;
  }

  /** Takes in a later state that still has this assignment. */
  update(index: IndexState, assignment: ShardCopy): void {
    const previous = this.index;
    if (index === previous || this.closing !== undefined) return;
    this.index = index;
    this.assignment = assignment;
    if (schemaOf(index).key !== this.schema.key) this.schema = schemaOf(index);
    if (index.settingsVersion !== previous.settingsVersion) this.copy.engine?.index.scheduleRefresh();
    this.replica.learnTerm(this.group.primaryTerm);
    this.primary?.group.update(this.group);
    if (assignment.primary && isActive(assignment)) this.promotion ??= this.promote();
  }

  /** For reads. Throws unless the copy has started. */
  activeEngine(): Engine {
    if (!isActive(this.assignment)) throw shardNotAvailable(`this copy of ${shardName(this.id)} is still recovering`);
    return this.copy.require();
  }

  async writer(): Promise<PrimaryWriter> {
    if (this.primary === undefined) await this.promotion;
    if (this.primary !== undefined) return this.primary.writer;
    throw shardNotAvailable(`this copy of ${shardName(this.id)} is not its primary`);
  }

  /** The assignment is over, or the node is stopping. */
  close(): Promise<void> {
    this.isAbandoned = true;
    return this.shutDown();
  }

  private get group(): ShardGroup {
    return this.index.shards[this.id.shard];
  }

  private async open(assignment: ShardCopy): Promise<void> {
    if (isActive(assignment)) throw shardNotAvailable('the node has no such copy open');
    if (!assignment.primary) return this.copy.openAsReplica();
    await this.copy.openAsPrimary(assignment, this.index);
    const request = { shard: this.id, allocationId: assignment.allocationId, primaryTerm: this.firstTerm };
    const isSettled = (): boolean => this.closing !== undefined || isActive(this.assignment);
    void reportUntil(this.context, isSettled, (leader, call) => leader.shardStarted(request, call));
  }

  /** In a turn of its own, after whatever the last primary had asked for. */
  private promote(): Promise<void> {
    const promoted = this.copy.takeTurn(async () => {
      const engine = this.copy.require();
      await engine.index.applied.reach(engine.log.maxSeqNo);
      if (this.closing !== undefined) return;
      const group = new ReplicationGroup(this.context, engine, this.assignment.allocationId, this.group);
      this.primary = { group, writer: new PrimaryWriter(this.context, engine, group) };
    });
    return promoted.catch((error: unknown) => this.fail(error));
  }

  private fail(error: unknown): void {
    if (this.closing !== undefined) return;
    const { context, id, assignment } = this;
    context.runtime.log.error(`this copy of ${shardName(id)} has failed: ${asPleiadError(error).message}`);
    const request = { shard: id, allocationId: assignment.allocationId, cause: toFailure(error) };
    const isSettled = (): boolean => this.isAbandoned || groupOf(context.view.state, id) === undefined;
    // The damage is on record before the leader looks for a copy to open.
    void this.shutDown(hasType(error, 'corrupt_index_exception') ? error : undefined).then(() =>
      reportUntil(context, isSettled, (leader, call) => leader.shardFailed(request, call)),
    );
  }

  private shutDown(damage?: unknown): Promise<void> {
    this.primary?.group.close();
    this.primary = undefined;
    return (this.closing ??= this.copy.close(damage).then(() => this.replica.dropIncoming()));
  }
}

function schemaOf({ uuid, mapping, mappingVersion, settings, settingsVersion }: IndexState): Schema {
  return { key: `${uuid}.${mappingVersion}.${settingsVersion}`, mapping, settings };
}
