import type { SegmentSize } from '#shared/engine/indexing/build-segment.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import { Serial } from '#shared/runtime/serial.js';
import { LostFileError } from '../store/segment-store.js';
import type { JobInput, JobName, JobOutput } from '../workers/jobs.js';
import type { JobOptions } from '../workers/workers.js';
import { type ShardContext, shardName } from './shard-context.js';
import { liveDocs, type LogPosition, type SegmentPart, Snapshot } from './snapshot.js';

/** A shard copy's searchable segments. Refreshes and merges take turns to replace them. */
export class SegmentSet {
  current: Snapshot;
  /** The generations that merges are reading. */
  readonly merging = new Set<number>();
  onChange = (): void => {};

  private readonly turns = new Serial();
  private nextGeneration: number;
  private isClosed = false;

  constructor(
    private readonly shard: ShardContext,
    parts: readonly SegmentPart[],
    position: LogPosition,
  ) {
    this.current = new Snapshot(shard, parts, position);
    this.nextGeneration = Math.max(-1, ...parts.map(({ generation }) => generation)) + 1;
  }

  /** The caller releases it. */
  acquire(): Snapshot {
    if (this.isClosed) throw shardNotAvailable(`${shardName(this.shard.id)} is closed`);
    return this.current.acquire();
  }

  /** Runs a job on a snapshot, and releases that. Damage or loss that the job meets takes the copy out of service. */
  async run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    snapshot: Snapshot,
    options: JobOptions = {},
  ): Promise<JobOutput<Name>> {
    try {
      return await this.shard.workers.run(name, input, { segments: snapshot, ...options });
    } catch (error) {
      if (error instanceof LostFileError || hasType(error, 'corrupt_index_exception')) this.shard.fail(error);
      throw error;
    } finally {
      snapshot.release();
    }
  }

  /** Has `write` fill a new file, which lasts only if `use` puts it in a snapshot. */
  async withNewSegment<Written extends SegmentSize>(
    write: (file: number) => Promise<Written>,
    use: (part: SegmentPart, written: Written) => Promise<void>,
  ): Promise<void> {
    const id = this.shard.holds.create();
    try {
      const written = await write(id);
      const { docCount, sizeBytes } = written;
      await use(
        { file: { id, sizeBytes }, generation: this.nextGeneration++, docCount, deletions: undefined },
        written,
      );
    } finally {
      this.shard.holds.release([id]);
    }
  }

  /** No one else publishes while `change` runs. */
  takeTurn(change: () => Promise<void> | void): Promise<void> {
    return this.turns.run(() => {
      this.acquire().release();
      return change();
    });
  }

  /** Within a turn. */
  publish(parts: readonly SegmentPart[], position = this.current.position): void {
    const previous = this.current;
    const needed = parts.filter((part) => liveDocs(part) > 0 || this.merging.has(part.generation));
    this.current = new Snapshot(this.shard, needed, position);
    previous.release();
    if (!this.isClosed) this.onChange();
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.turns.run(() => this.current.release());
  }
}
