import { type ShardWriteRequest, type ShardWriteResponse, WriteOutcome } from '#proto/internal/data.js';
import { Action, RefreshPolicy, type WriteItem, WriteResult } from '#proto/v1/documents.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import type { Call } from '#shared/rpc/service.js';
import { Serial } from '#shared/runtime/serial.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { ReplicationGroup } from '../replication/replication-group.js';
import type { Engine } from '../shard/engine.js';
import type { ShardContext } from '../shard/shard-context.js';
import { logWriteIfSlow } from '../shard/slow-log.js';
import { EntryBuilder } from './entry-builder.js';
import { prepare, type Prepared } from './prepare.js';
import { splitIntoRuns } from './updates.js';

const NO_SOURCE = Buffer.alloc(0);

interface Logged {
  readonly outcome: WriteOutcome;
  /** The outcome rests on the operations up to here, even if the request wrote none itself. */
  readonly lastSeqNo: number;
}

/** A primary's way with a write request. Requests are analysed side by side, and decided one at a time. */
export class PrimaryWriter {
  private readonly serial = new Serial();

  constructor(
    private readonly shard: ShardContext,
    private readonly engine: Engine,
    private readonly group: ReplicationGroup,
  ) {}

  async write(request: ShardWriteRequest, call: Call | undefined): Promise<ShardWriteResponse> {
    const { items } = request;
    const startMs = this.shard.runtime.clock.elapsed();
    // What an update writes depends on what it finds, so it cannot be analysed ahead of its turn.
    const preparing = items.some(({ action }) => action === Action.UPDATE)
      ? undefined
      : prepare(this.shard, items.map(withoutSourceIfDelete));
    preparing?.catch(() => {});
    const { outcome, lastSeqNo } = await this.serial.run(() => this.log(request, preparing, startMs));
    await this.group.replicate(lastSeqNo);
    logWriteIfSlow(this.shard, this.shard.runtime.clock.elapsed() - startMs, items, call);
    const forcedRefresh =
      request.refresh !== RefreshPolicy.UNSPECIFIED && (await this.makeSearchable(lastSeqNo, request.refresh));
    return { outcome, shards: this.group.counts(), forcedRefresh };
  }

  /** Resolves once every request that has been let past the index's blocks may be acknowledged. */
  async finish(): Promise<void> {
    await this.serial.run(() => {});
    await this.group.replicate(this.engine.log.maxSeqNo);
  }

  private async log(
    request: ShardWriteRequest,
    preparing: Promise<Prepared> | undefined,
    startMs: number,
  ): Promise<Logged> {
    const { shard, engine, group } = this;
    const { requestId, items } = request;
    const receipt = engine.receipts.get(requestId);
    if (receipt !== undefined) return { outcome: WriteOutcome.decode(receipt.outcome), lastSeqNo: receipt.lastSeqNo };

    // In the request's turn, so that none slips in behind `finish`. A retry has had its answer above.
    const { state } = shard.view;
    checkBlocks(state, state.indices.get(shard.id.index), 'write');

    await engine.room(engine.log.maxSeqNo);
    const builder = new EntryBuilder(shard, engine, group.term);
    if (preparing !== undefined) await builder.addRun(items, preparing, request.freshIds);
    else for (const run of splitIntoRuns(items.map(withoutSourceIfDelete))) await builder.addRunWithUpdates(run);
    group.checkOpen();

    const { outcome, operationCount, runs, analyzed } = builder;
    const { firstSeqNo, primaryTerm } = outcome;
    const lastSeqNo = firstSeqNo + operationCount - 1;
    const record = {
      requestId,
      timeMs: Math.floor(shard.runtime.clock.now()),
      outcome: asBuffer(WriteOutcome.encode(outcome).finish()),
    };
    if (operationCount === 0) engine.receipts.keep({ ...record, lastSeqNo });
    else
      group.appended(
        firstSeqNo,
        engine.appendOwn({ ...record, firstSeqNo, operationCount, primaryTerm, runs }, analyzed),
      );
    this.count(builder, shard.runtime.clock.elapsed() - startMs);
    return { outcome, lastSeqNo };
  }

  /** Resolves to whether a refresh was forced, which it also is when too many are waiting for one. */
  private async makeSearchable(seqNo: number, policy: RefreshPolicy): Promise<boolean> {
    const { searchable } = this.engine.index;
    const waitingMax = this.shard.settings().get(shardSettings.refreshListenersMax);
    const force = policy === RefreshPolicy.IMMEDIATE || searchable.waiting >= waitingMax;
    await Promise.all([
      force ? this.engine.refresh() : searchable.reach(seqNo),
      this.group.awaitSearchable(seqNo, force),
    ]);
    return force;
  }

  private count({ outcome, operationCount, deleteCount }: EntryBuilder, tookMs: number): void {
    const { meters, counts } = this.shard.activity;
    const deletingMs = operationCount === 0 ? 0 : (tookMs * deleteCount) / operationCount;
    meters.indexing.add(operationCount - deleteCount, tookMs - deletingMs);
    meters.deleting.add(deleteCount, deletingMs);
    for (const { failure, result } of outcome.items) {
      if (failure !== undefined) counts.failedWrites++;
      if (result === WriteResult.NOOP) counts.noopUpdates++;
    }
  }
}

function withoutSourceIfDelete(item: WriteItem): WriteItem {
  return item.action === Action.DELETE ? { ...item, source: NO_SOURCE } : item;
}
