import {
  type DocumentServiceDefinition,
  RefreshPolicy,
  type WriteItem,
  type WriteItemResult,
  WriteResult,
} from '#proto/v1/documents.js';
import type { ByQueryOptions, DocumentFailure } from '#proto/v1/reindex.js';
import { rejected } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { isOverload, type Retries } from './retries.js';

/** Writes batches, and keeps the tally. */
export class BatchWriter {
  readonly counts = { created: 0, updated: 0, deleted: 0, noops: 0, versionConflicts: 0 };
  readonly failures: DocumentFailure[] = [];
  /** Those that were written to. */
  readonly indices = new Set<string>();

  constructor(
    private readonly documents: Pick<Service<typeof DocumentServiceDefinition>, 'bulk'>,
    private readonly options: ByQueryOptions,
    readonly retries: Retries,
  ) {}

  get written(): number {
    const { created, updated, deleted } = this.counts;
    return created + updated + deleted;
  }

  /** Only the items that were refused are sent again. */
  async write(batch: WriteItem[], call: Call): Promise<void> {
    const { waitForActiveShards, timeoutMs } = this.options;
    let items = batch;
    await this.retries.run(async (isLast) => {
      const request = { items, refresh: RefreshPolicy.UNSPECIFIED, waitForActiveShards, timeoutMs };
      const results = (await this.documents.bulk(request, call)).items;
      const isRefused = results.map(
        ({ failure }) => !isLast && failure?.status === 429 && isOverload(fromFailure(failure)),
      );
      for (const result of results.filter((_result, i) => !isRefused[i])) this.count(result);
      items = items.filter((_item, i) => isRefused[i]);
      if (items.length > 0) throw rejected(`[${items.length}] writes were refused`);
    });
  }

  private count({ index, id, failure, result }: WriteItemResult): void {
    const { counts } = this;
    if (failure !== undefined) {
      const isConflict = failure.status === 409;
      if (isConflict) counts.versionConflicts++;
      if (!isConflict || !this.options.proceedOnConflict) this.failures.push({ index, id, cause: failure });
    } else if (result === WriteResult.NOOP) {
      counts.noops++;
    } else {
      this.indices.add(index);
      if (result === WriteResult.CREATED) counts.created++;
      else if (result === WriteResult.UPDATED) counts.updated++;
      else counts.deleted++;
    }
  }
}
