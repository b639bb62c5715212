import { ItemOutcome, type WriteOutcome } from '#proto/internal/data.js';
import type { LogRun } from '#proto/internal/storage.js';
import { Action, type WriteItem, WriteResult } from '#proto/v1/documents.js';
import { ByteWriter } from '#shared/engine/encoding/byte-writer.js';
import type { PackedBatch } from '#shared/engine/indexing/analyzed-batch.js';
import { toFailure } from '#shared/errors/error.js';
import { DELETES, SUPERSEDES, writeOperation } from '../log/operations.js';
import type { Engine } from '../shard/engine.js';
import type { CurrentVersion } from '../shard/live-index.js';
import type { ShardContext } from '../shard/shard-context.js';
import type { VersionedDocument } from '../workers/jobs/lookups.js';
import { conflictOf, nextVersion, resultOf, versionConflict } from './decide.js';
import { prepare, type Prepared } from './prepare.js';
import { postponed, type ResolvedItem, resolveUpdates, returnedSource } from './updates.js';

/** A small update writes a whole document, and an entry must fit in memory and in a call to a replica. */
const ENTRY_BYTES_MAX = 128 << 20;

interface Written extends CurrentVersion {
  readonly item: WriteItem;
}

/** Decides the items of one request, run by run. Nothing else writes to the shard meanwhile, and nothing is changed yet. */
export class EntryBuilder {
  readonly runs: LogRun[] = [];
  readonly analyzed: PackedBatch[] = [];
  readonly outcome: WriteOutcome;
  operationCount = 0;
  deleteCount = 0;

  /** The request's own last write to each id. */
  private readonly written = new Map<string, Written>();
  private schemaKey: string | undefined;
  private decidedCount = 0;
  private sizeBytes = 0;

  constructor(
    private readonly shard: ShardContext,
    private readonly engine: Engine,
    primaryTerm: number,
  ) {
    this.outcome = { firstSeqNo: engine.log.maxSeqNo + 1, primaryTerm, items: [] };
    this.schemaKey = engine.loggedSchema?.key;
  }

  async addRunWithUpdates(items: readonly WriteItem[]): Promise<void> {
    let roomBytes = ENTRY_BYTES_MAX - this.sizeBytes;
    const found = await this.currentDocuments(roomBytes > 0 ? items.filter(isUpdate) : []);
    const admitted = items.map((item) => {
      if (isUpdate(item) && roomBytes <= 0) return postponed(item, ENTRY_BYTES_MAX);
      roomBytes -= found.get(item)?.source.length ?? 0;
      return item;
    });
    const resolved = await resolveUpdates(this.shard, admitted, found);
    await this.addRun(resolved, prepare(this.shard, resolved), false);
  }

  async addRun(items: readonly ResolvedItem[], preparing: Promise<Prepared>, hasFreshIds: boolean): Promise<void> {
    const [prepared, versions] = await Promise.all([
      preparing,
      hasFreshIds ? [] : this.engine.index.versions(items.map(idOf)),
    ]);
    const operations = new ByteWriter(4 * items.length + 16);
    items.forEach((item, slot) => {
      const failure = prepared.failures.get(slot);
      if (item.outcome !== undefined || failure !== undefined) this.report(slot, item.outcome ?? { failure });
      else if (hasFreshIds) this.accept(operations, slot, 0, 1);
      else this.decide(operations, slot, item, this.written.get(idOf(item)) ?? versions[slot]);
    });
    this.decidedCount += items.length;
    if (operations.length === 0) return;
    const { documents, schema, analyzed } = prepared;
    this.runs.push({
      documents,
      operations: operations.view(),
      schema: schema.key === this.schemaKey ? undefined : schema,
    });
    this.analyzed.push(analyzed);
    this.sizeBytes += documents.length;
    this.schemaKey = schema.key;
  }

  private async currentDocuments(updates: readonly WriteItem[]): Promise<Map<WriteItem, VersionedDocument>> {
    const stored = await this.engine.index.documents(updates.map(idOf), true);
    const found = new Map<WriteItem, VersionedDocument>();
    updates.forEach((item, i) => {
      const own = this.written.get(idOf(item));
      const current = own === undefined ? stored[i] : documentOf(own);
      if (current !== undefined) found.set(item, current);
    });
    return found;
  }

  private decide(operations: ByteWriter, slot: number, item: WriteItem, current: CurrentVersion | undefined): void {
    const conflict = conflictOf(item, current);
    if (conflict !== undefined)
      return this.report(slot, { failure: toFailure(versionConflict(this.shard.id, item.id, conflict)) });

    const { firstSeqNo, primaryTerm } = this.outcome;
    const isLive = current?.isDeleted === false;
    const isDeleted = item.action === Action.DELETE;
    const version = nextVersion(item, current);
    this.written.set(idOf(item), { item, version, seqNo: firstSeqNo + this.operationCount, primaryTerm, isDeleted });
    this.accept(operations, slot, (isDeleted ? DELETES : 0) | (isLive ? SUPERSEDES : 0), version);
    if (isDeleted) this.deleteCount++;

    const result = resultOf(item, isLive);
    const source = returnedSource(item, item.source);
    if (result !== WriteResult.CREATED || version !== 1 || source !== undefined)
      this.report(slot, { result, version, source });
  }

  private accept(operations: ByteWriter, slot: number, flags: number, version: number): void {
    writeOperation(operations, slot, flags, version);
    this.operationCount++;
  }

  private report(slot: number, outcome: Partial<ItemOutcome>): void {
    this.outcome.items.push({ ...NO_OUTCOME, ...outcome, slot: this.decidedCount + slot });
    this.sizeBytes += outcome.source?.length ?? 0;
  }
}

const NO_OUTCOME = ItemOutcome.create();

function isUpdate({ action }: WriteItem): boolean {
  return action === Action.UPDATE;
}

function idOf({ id }: WriteItem): string {
  return id ?? '';
}

function documentOf({ item, version, seqNo, primaryTerm, isDeleted }: Written): VersionedDocument | undefined {
  if (isDeleted) return undefined;
  return {
    version,
    seqNo,
    primaryTerm,
    id: idOf(item),
    routing: item.routing,
    fields: undefined,
    source: new Uint8Array(item.source),
  };
}
