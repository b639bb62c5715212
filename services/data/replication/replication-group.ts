import { CopyState, type ShardGroup } from '#proto/internal/state.js';
import type { ShardCounts } from '#proto/v1/common.js';
import { configuredCopies, isActive, isAssigned } from '#shared/cluster/shards.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { asPleiadError, toFailure } from '#shared/errors/error.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { Watermark } from '#shared/runtime/watermark.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { EncodedEntry } from '../log/log-file.js';
import type { Engine } from '../shard/engine.js';
import type { FlushPartner } from '../shard/flusher.js';
import { type ShardContext, shardName } from '../shard/shard-context.js';
import { reportUntil } from './leader-reports.js';
import { Link, type LinkOwner } from './link.js';

/**
 * A primary's account of its shard's copies, for one term. An operation is acknowledged once every copy that could be
 * made primary has it. One that cannot be reached is waited for until a committed state has dropped it.
 */
export class ReplicationGroup implements LinkOwner, FlushPartner {
  readonly term: number;
  syncWanted: number;
  /** By allocation id. */
  private readonly links = new Map<string, Link>();
  /** Every copy that counts has logged this much, though perhaps not synced it. */
  private readonly received: Watermark;
  private readonly synced: Watermark;
  /** The highest sequence number that anyone has waited for. */
  private awaited = -1;
  private readonly expelling = new Set<string>();
  /** The entries that a required copy has yet to be sent, by their first sequence number. Their writers bound them. */
  private readonly tail = new Map<number, EncodedEntry>();
  /** With async durability, while there are writes to sync. */
  private nextSync: { readonly timer: Timer; readonly intervalMs: number } | undefined;
  private isClosed = false;

  constructor(
    private readonly shard: ShardContext,
    private readonly engine: Engine,
    private readonly ownId: string,
    private group: ShardGroup,
  ) {
    this.term = group.primaryTerm;
    this.received = new Watermark(engine.globalCheckpoint.value);
    this.synced = new Watermark(engine.globalCheckpoint.value);
    engine.flusher.partner = this;
    this.syncWanted = engine.log.maxSeqNo;
    this.syncOwn();
    this.update(group);
  }

  /** Takes in a later state of the same term. */
  update(group: ShardGroup): void {
    const { shard, engine, links } = this;
    this.group = group;
    const others = group.copies.filter((copy) => isAssigned(copy) && copy.allocationId !== this.ownId);
    for (const [id, link] of links) {
      if (others.some(({ allocationId }) => allocationId === id)) continue;
      link.close();
      links.delete(id);
    }
    for (const copy of others.filter(({ allocationId }) => !links.has(allocationId))) {
      const address = shard.view.state.nodes.get(copy.nodeId)?.transportAddress ?? '';
      links.set(copy.allocationId, new Link(shard, engine, this, copy.allocationId, address, isActive(copy)));
    }
    if (this.nextSync !== undefined && this.nextSync.intervalMs > this.syncIntervalMs) this.syncAll();
    this.progressed();
  }

  /** An entry has been appended to the primary's log. */
  appended(firstSeqNo: number, entry: EncodedEntry): void {
    if (this.links.size > 0) this.tail.set(firstSeqNo, entry);
  }

  /** Resolves once the operations up to `seqNo` may be acknowledged. */
  replicate(seqNo: number): Promise<void> {
    if (this.shard.settings().get(shardSettings.durability) === 'request') {
      this.secure(seqNo);
      return this.synced.reach(seqNo);
    }
    if (this.nextSync === undefined) {
      const intervalMs = this.syncIntervalMs;
      this.nextSync = { intervalMs, timer: this.shard.runtime.clock.after(intervalMs, () => this.syncAll()) };
    }
    this.push(seqNo, false);
    return Promise.all([this.engine.writeLog(false), this.received.reach(seqNo)]).then(() => {});
  }

  secure(seqNo: number): void {
    this.syncWanted = Math.max(this.syncWanted, seqNo);
    this.push(seqNo, true);
  }

  awaitSearchable(seqNo: number, force: boolean): Promise<unknown> {
    return Promise.all(
      [...this.links.values()].filter((link) => link.isRequired).map((link) => link.awaitSearchable(seqNo, force)),
    );
  }

  counts(): ShardCounts {
    const total = configuredCopies(this.group).length;
    const reached = 1 + [...this.links.values()].filter((link) => link.isRequired).length;
    return { total, successful: Math.min(total, reached), skipped: 0, failed: 0, failures: [] };
  }

  neededSeqNo(): number {
    return Math.min(...[...this.links.values()].map((link) => link.neededSeqNo));
  }

  async entriesFrom(seqNo: number, bytesMax: number): Promise<EncodedEntry[]> {
    const entries: EncodedEntry[] = [];
    let bytes = 0;
    for (
      let entry = this.tail.get(seqNo);
      entry !== undefined && bytes < bytesMax;
      entry = this.tail.get((seqNo += entry.operationCount))
    ) {
      entries.push(entry);
      bytes += entry.bytes.length;
    }
    return entries.length > 0 ? entries : this.engine.readLog(seqNo, bytesMax);
  }

  progressed(): void {
    if (this.isClosed) return;
    const { engine, links } = this;
    const checkpoint = engine.globalCheckpoint.value;
    let { maxSeqNo: received, syncedSeqNo: synced } = engine.log;
    for (const id of new Set([...this.group.inSync, ...links.keys()])) {
      const link = links.get(id);
      if (id === this.ownId || link?.isRequired === false) continue;
      received = Math.min(received, link?.progress?.maxSeqNo ?? checkpoint);
      synced = Math.min(synced, link?.progress?.syncedSeqNo ?? checkpoint);
      if (link === undefined && this.awaited > checkpoint) this.expel(id, shardNotAvailable('it is missing a write'));
    }
    for (const firstSeqNo of this.tail.keys()) if (firstSeqNo <= received) this.tail.delete(firstSeqNo);
    engine.raiseGlobalCheckpoint(synced);
    this.received.raise(received);
    this.synced.raise(synced);
    if (synced > checkpoint) for (const link of links.values()) link.nudge();
  }

  recovered({ allocationId }: Link): void {
    const isStarting = (): boolean =>
      this.group.copies.some((copy) => copy.allocationId === allocationId && copy.state === CopyState.INITIALIZING);
    const request = { shard: this.shard.id, allocationId, primaryTerm: this.term };
    const isSettled = (): boolean => this.isClosed || !isStarting() || this.expelling.has(allocationId);
    void reportUntil(this.shard, isSettled, (leader, call) => leader.shardStarted(request, call));
  }

  failed(link: Link, error: unknown): void {
    this.shard.runtime.log.warn(`a copy of ${shardName(this.shard.id)} has failed: ${asPleiadError(error).message}`);
    link.close();
    this.expel(link.allocationId, error);
  }

  close(): void {
    this.isClosed = true;
    this.nextSync?.timer.cancel();
    for (const link of this.links.values()) link.close();
    this.received.fail(this.deposed());
    this.synced.fail(this.deposed());
  }

  checkOpen(): void {
    if (this.isClosed) throw this.deposed();
  }

  private get syncIntervalMs(): number {
    return this.shard.settings().get(shardSettings.syncIntervalMs);
  }

  private syncAll(): void {
    this.nextSync?.timer.cancel();
    this.nextSync = undefined;
    this.secure(this.engine.log.maxSeqNo);
  }

  private deposed(): Error {
    return shardNotAvailable(`this copy of ${shardName(this.shard.id)} is no longer its primary`);
  }

  private push(seqNo: number, sync: boolean): void {
    this.awaited = Math.max(this.awaited, seqNo);
    for (const link of this.links.values()) link.nudge();
    if (sync && seqNo > this.engine.log.syncedSeqNo) this.syncOwn();
    this.progressed();
  }

  /** If it fails, the copy is closed, and this group with it. */
  private syncOwn(): void {
    this.engine.writeLog(true).then(
      () => this.progressed(),
      () => {},
    );
  }

  private expel(allocationId: string, error: unknown): void {
    if (this.expelling.has(allocationId)) return;
    this.expelling.add(allocationId);
    const isGone = (): boolean => !this.links.has(allocationId) && !this.group.inSync.includes(allocationId);
    const request = { shard: this.shard.id, allocationId, primaryTerm: this.term, cause: toFailure(error) };
    void reportUntil(
      this.shard,
      () => this.isClosed || isGone(),
      (leader, call) => leader.shardFailed(request, call),
    ).then(() => this.expelling.delete(allocationId));
  }
}
