import { IngestServiceDefinition } from '#proto/internal/ingest.js';
import type { Failure } from '#proto/v1/common.js';
import type { BulkRequest, BulkResponse } from '#proto/v1/documents.js';
import type { IndexingPressure } from '#proto/v1/nodes.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import { rejected, validationFailed } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { parseActiveShards } from '#shared/settings/index-settings.js';
import type { CoordinatorContext } from '../context.js';
import { awaitLeader } from '../readiness.js';
import { onBehalfOf, traceOf } from '../tracing.js';
import { createMissingIndices } from './auto-create.js';
import { Bulk } from './bulk.js';
import { faultUnlessAlias, resolveDatedNames } from './destination.js';
import { refuseForbidden } from './forbidden.js';
import { IdGenerator } from './id-generator.js';
import { runPipelines } from './pipelines.js';
import { groupByShard, piecesOf, type ShardBatch, sizeOf } from './shard-batches.js';
import { RETRY_MS_MAX, type WriteOptions, writeToShard } from './shard-write.js';
import { resolveScripts } from './stored-scripts.js';
import { enforceTypes } from './types.js';
import { faultOf } from './validate.js';

const DEFAULT_TIMEOUT_MS = 60_000;

export class BulkWriter {
  private readonly ids: IdGenerator;
  private readonly ingest: Service<typeof IngestServiceDefinition>;
  private inFlightBytes = 0;
  private totalBytes = 0;
  private rejections = 0;

  constructor(
    private readonly context: CoordinatorContext,
    private readonly inFlightBytesMax: number,
  ) {
    this.ids = new IdGenerator(context.runtime.clock, context.runtime.random);
    this.ingest = serviceOfRole(IngestServiceDefinition, 'ingest', context.transport, context.view);
  }

  /** Goes on if the caller leaves, so that what is written does not depend on when a connection broke. */
  async bulk(request: BulkRequest, call?: Call): Promise<BulkResponse> {
    if (request.items.length === 0) throw validationFailed('no requests added');
    const bytes = request.items.reduce((sum, item) => sum + sizeOf(item), 0);
    // A request on its own is always taken, or its retries could never succeed.
    if (this.inFlightBytes > 0 && this.inFlightBytes + bytes > this.inFlightBytesMax) {
      this.rejections++;
      const load = `[${this.inFlightBytes}] bytes of writes are under way, and the limit is [${this.inFlightBytesMax}]`;
      throw rejected(`rejected execution of a write of [${bytes}] bytes: ${load}`);
    }
    this.inFlightBytes += bytes;
    this.totalBytes += bytes;
    try {
      return await this.run(request, call);
    } finally {
      this.inFlightBytes -= bytes;
    }
  }

  pressure(): IndexingPressure {
    const coordinating = { currentBytes: this.inFlightBytes, totalBytes: this.totalBytes, rejections: this.rejections };
    return { coordinating, primary: undefined, replica: undefined, limitBytes: this.inFlightBytesMax };
  }

  private async run(request: BulkRequest, call: Call | undefined): Promise<BulkResponse> {
    const { runtime, view } = this.context;
    const startMs = runtime.clock.elapsed();
    const timeoutMs = timeoutOf(request);
    const options: WriteOptions = {
      refresh: request.refresh,
      activeCopies:
        request.waitForActiveShards === undefined ? undefined : parseActiveShards(request.waitForActiveShards),
      deadlineMs: startMs + timeoutMs,
    };
    if (view.leader === undefined) await awaitLeader(view, timeoutMs);
    checkBlocks(view.state, undefined, 'write');

    const bulk = new Bulk(request.items);
    resolveDatedNames(bulk, runtime.clock.now());
    refuseForbidden(bulk, call?.access);
    await runPipelines(bulk, this.context, this.ingest, { caller: traceOf(call) });
    // A pipeline may have named another index.
    refuseForbidden(bulk, call?.access);
    bulk.forEachPending((item, slot) => {
      const fault = faultOf(item) ?? (item.requireAlias ? faultUnlessAlias(view.state, item.index) : undefined);
      if (fault !== undefined) bulk.fail(slot, toFailure(fault));
    });
    resolveScripts(bulk, view.state);
    const context = onBehalfOf(this.context, call);
    await createMissingIndices(bulk, context, timeoutMs);
    await enforceTypes(bulk, context, timeoutMs);
    await Promise.all(
      groupByShard(bulk, view.state, this.ids).map((batch) => this.write(context, bulk, batch, options)),
    );
    return { tookMs: Math.floor(runtime.clock.elapsed() - startMs), items: bulk.results };
  }

  /** What a shard makes of its documents is several times their size, so it gets a large batch piece by piece. */
  private async write(
    context: CoordinatorContext,
    bulk: Bulk,
    batch: ShardBatch,
    options: WriteOptions,
  ): Promise<void> {
    let failure: Failure | undefined;
    for (const piece of piecesOf(batch)) {
      try {
        if (failure === undefined) bulk.settle(piece.slots, await writeToShard(context, piece, options));
      } catch (error) {
        // The later pieces fail too, so that no write overtakes an earlier one to the same document.
        failure = toFailure(error);
      }
      if (failure !== undefined) for (const slot of piece.slots) bulk.fail(slot, failure);
    }
  }
}

/** A negative timeout asks for none, and gets the longest there is. */
function timeoutOf({ timeoutMs = DEFAULT_TIMEOUT_MS }: BulkRequest): number {
  return timeoutMs < 0 ? RETRY_MS_MAX : Math.min(timeoutMs, RETRY_MS_MAX);
}
