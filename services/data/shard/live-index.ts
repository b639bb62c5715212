import type { LogEntry, Tombstone } from '#proto/internal/storage.js';
import type { PackedBatch } from '#shared/engine/indexing/analyzed-batch.js';
import type { SegmentSize } from '#shared/engine/indexing/build-segment.js';
import { isSorted } from '#shared/engine/merge/index-sort.js';
import { withDeleted } from '#shared/engine/segment/deletions.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { Watermark } from '#shared/runtime/watermark.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { Version, VersionedDocument } from '../workers/jobs/lookups.js';
import { Recent } from './recent.js';
import type { SegmentSet } from './segment-set.js';
import type { ShardContext } from './shard-context.js';
import { type LogPosition, type SegmentPart, Snapshot } from './snapshot.js';
import { type Buffered, documentOf, WriteBuffer } from './write-buffer.js';

const TOMBSTONE_BYTES_MAX = 64 << 20;
const TOMBSTONE_BYTES = 160;

export interface CurrentVersion extends Version {
  readonly isDeleted: boolean;
}

/** A shard copy's documents as of the last operation applied: its segments, and on top of them the write buffer. */
export class LiveIndex {
  readonly applied: Watermark;
  readonly searchable: Watermark;
  readonly tombstones = new Recent<Tombstone>(TOMBSTONE_BYTES_MAX, ({ id }) => TOMBSTONE_BYTES + id.length);

  private position: LogPosition;
  private buffer = new WriteBuffer();
  /** The buffer before, until its segment is published. */
  private frozen: WriteBuffer | undefined;
  private nextRefresh: Promise<void> | undefined;
  private timer: Timer | undefined;
  private isClosed = false;

  constructor(
    private readonly shard: ShardContext,
    private readonly segments: SegmentSet,
    tombstones: readonly Tombstone[],
  ) {
    this.position = segments.current.position;
    this.applied = new Watermark(this.position.seqNo);
    this.searchable = new Watermark(this.position.seqNo);
    for (const tombstone of tombstones) this.bury(tombstone);
  }

  get bufferBytes(): number {
    return this.buffer.sizeBytes;
  }

  /** Entries come in order. `analyzed` has a batch for each run. */
  apply({ firstSeqNo, primaryTerm, timeMs, runs }: LogEntry, analyzed: readonly PackedBatch[]): void {
    if (this.isClosed) return;
    const onDelete = (id: string, version: Version): void => this.bury({ id, ...version, timeMs });
    let { schema } = this.position;
    let nextSeqNo = firstSeqNo;
    runs.forEach((run, i) => {
      nextSeqNo += this.buffer.add({ run, firstSeqNo: nextSeqNo, primaryTerm }, analyzed[i], onDelete);
      schema = run.schema ?? schema;
    });
    this.position = { seqNo: nextSeqNo - 1, schema };
    this.applied.raise(nextSeqNo - 1);
    this.reportMemory();
    if (this.timer === undefined) this.scheduleRefresh();
  }

  /** For each id, its last operation, unless that is a delete too old to be remembered. */
  async versions(ids: readonly string[]): Promise<(CurrentVersion | undefined)[]> {
    const versions = ids.map((id): CurrentVersion | undefined => this.findBuffered(id));
    const unknown = ids.filter((_, i) => versions[i] === undefined);
    const isWorthAsking = unknown.length > 0 && this.segments.current.parts.length > 0;
    const found = isWorthAsking ? await this.segments.run('readVersions', unknown, this.segments.acquire()) : undefined;
    let place = 0;
    return versions.map((buffered, i) => {
      const live = buffered === undefined ? found?.get(place++) : undefined;
      if (live !== undefined) return { ...live, isDeleted: false };
      return buffered === undefined || buffered.isDeleted ? this.tombstoneOf(ids[i]) : buffered;
    });
  }

  documents(ids: readonly string[], isRealtime: boolean): Promise<(VersionedDocument | undefined)[]> {
    const wanted = ids.map((id) => {
      const buffered = isRealtime ? this.findBuffered(id) : undefined;
      return buffered === undefined ? id : documentOf(buffered);
    });
    return this.segments.run('readDocuments', wanted, this.segments.acquire(), { schema: this.shard.schema() });
  }

  /** Resolves once all that has been applied is searchable. */
  refresh(): Promise<void> {
    return (this.nextRefresh ??= this.segments.takeTurn(async () => {
      this.nextRefresh = undefined;
      try {
        await this.shard.activity.meters.refreshes.measure(() => this.publishBuffer());
      } catch (error) {
        if (!this.isClosed) this.shard.fail(error);
        throw error;
      }
    }));
  }

  /** Also for when the interval has changed. An idle shard has no timer. */
  scheduleRefresh(): void {
    const intervalMs = this.shard.settings().get(shardSettings.refreshIntervalMs);
    this.timer?.cancel();
    this.timer = undefined;
    if (intervalMs <= 0 || this.buffer.sizeBytes === 0 || this.isClosed) return;
    this.timer = this.shard.runtime.clock.after(intervalMs, () => void this.refresh().catch(() => {}));
  }

  close(reason: Error): void {
    this.isClosed = true;
    this.timer?.cancel();
    this.applied.fail(reason);
    this.searchable.fail(reason);
    this.buffer = new WriteBuffer();
    this.reportMemory();
  }

  private findBuffered(id: string): Buffered | undefined {
    return this.buffer.find(id) ?? this.frozen?.find(id);
  }

  private bury(tombstone: Tombstone): void {
    this.tombstones.add(tombstone.id, tombstone, this.shard.settings().get(shardSettings.tombstoneLifeMs));
  }

  private tombstoneOf(id: string): CurrentVersion | undefined {
    const tombstone = this.tombstones.get(id);
    if (tombstone === undefined) return undefined;
    const ageMs = this.shard.runtime.clock.now() - tombstone.timeMs;
    return ageMs > this.shard.settings().get(shardSettings.tombstoneLifeMs)
      ? undefined
      : { ...tombstone, isDeleted: true };
  }

  private async publishBuffer(): Promise<void> {
    const { buffer, position, segments } = this;
    if (buffer.sizeBytes === 0) return;
    this.frozen = buffer;
    this.buffer = new WriteBuffer();
    this.scheduleRefresh();

    const publish = async (built?: SegmentPart): Promise<void> => {
      const parts = segments.current.parts.concat(built ?? []);
      segments.publish(await this.withoutSuperseded(parts, buffer), position);
      this.frozen = undefined;
    };
    await (buffer.batches.length === 0 ? publish() : this.build(buffer, publish));
    this.reportMemory();
    this.searchable.raise(position.seqNo);
  }

  /** A sorted index builds its segment like any other, and then merges it into order. */
  private build({ batches }: WriteBuffer, use: (part: SegmentPart) => Promise<void>): Promise<void> {
    const { shard, segments } = this;
    const transfer = batches.map(({ analyzed }) => analyzed.buffer);
    const sort = (unsorted: SegmentPart, outputFile: number): Promise<SegmentSize> =>
      segments.run('sort', undefined, new Snapshot(shard, [unsorted], this.position), {
        schema: shard.schema(),
        outputFile,
      });
    return segments.withNewSegment(
      (outputFile) => shard.workers.run('build', batches, { outputFile, transfer }),
      (built) =>
        isSorted(shard.settings()) ? segments.withNewSegment((outputFile) => sort(built, outputFile), use) : use(built),
    );
  }

  private async withoutSuperseded(parts: SegmentPart[], { superseded }: WriteBuffer): Promise<SegmentPart[]> {
    if (superseded.size === 0) return parts;
    const docs = await this.segments.run('findSuperseded', superseded, new Snapshot(this.shard, parts, this.position));
    return parts.map((part, i) => ({ ...part, deletions: withDeleted(part.deletions, docs[i], part.docCount) }));
  }

  private reportMemory(): void {
    this.shard.buffers.report(this, this.isClosed ? 0 : this.buffer.sizeBytes + (this.frozen?.sizeBytes ?? 0));
  }
}
