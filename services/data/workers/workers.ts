import type { Schema } from '#proto/internal/storage.js';
import type { Deletions } from '#shared/engine/segment/deletions.js';
import type { Cancellation } from '#shared/rpc/service.js';
import type { SegmentFile } from '../store/segment-store.js';
import type { JobInput, JobName, JobOutput } from './jobs.js';

/** Segments as a job is to see them. It never changes, so a worker opens it once. */
export interface SegmentList {
  /** Unique within the node. */
  readonly id: number;
  readonly parts: readonly { readonly file: SegmentFile; readonly deletions: Deletions | undefined }[];
}

export interface JobOptions {
  readonly schema?: Schema;
  /** The caller holds on to their files until the job has ended. */
  readonly segments?: SegmentList;
  /** The file that the job writes. */
  readonly outputFile?: number;
  /** Buffers of the input that the caller gives up. */
  readonly transfer?: readonly ArrayBuffer[];
  readonly cancellation?: Cancellation;
}

/** Does all of a shard's work that reads or writes segments, or takes long. */
export interface Workers {
  run<Name extends JobName>(name: Name, input: JobInput<Name>, options: JobOptions): Promise<JobOutput<Name>>;
  /** No job will be given the list again. */
  forget(segments: SegmentList): void;
  /** Drops all that workers have worked out for these segments. The next job that needs them opens them afresh. */
  reopen(segments: SegmentList): void;
  /** By field: the bytes of fielddata that the workers hold for some files. */
  fielddataOf(files: readonly number[]): Map<string, number>;
}
