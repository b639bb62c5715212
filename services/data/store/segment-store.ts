import type { DiskUsageResponse } from '#proto/internal/data.js';
import { PleiadError } from '#shared/errors/error.js';

export interface SegmentFile {
  /** Unique within the node. */
  readonly id: number;
  readonly sizeBytes: number;
}

/** Holds the segments of all of a node's shards. A file is written once, from start to end, and then only read. */
export interface SegmentStore {
  create(): number;
  /** Whole pages, but at the end of the file. One call at a time for a file. */
  append(id: number, pages: Uint8Array): Promise<void>;
  /** Fails with `corrupt_index_exception` if a page is damaged or missing, or with a `LostFileError`. */
  read(file: SegmentFile, pages: readonly number[]): Promise<Uint8Array[]>;
  /** Once it resolves, the files survive a power cut. */
  persist(ids: readonly number[]): Promise<void>;
  /** Gives the file's space back, in the background. */
  drop(id: number): void;
  /** Resolves once it has tried to give back the space of all that has been dropped. */
  reclaimNow(): Promise<void>;
  /** Drops every file that an earlier run left, but for `kept`. Comes before the first `create`. */
  sweep(kept: ReadonlySet<number>, mayDrop: boolean): Promise<void>;
}

/** The room on the disk that holds a node's data. */
export interface DiskSpace {
  usage(): Promise<Omit<DiskUsageResponse, 'shardBytes'>>;
  /** Whether `bytes` more can be written and leave enough to go on working. If so, they count as taken. */
  claim(bytes: number): boolean;
}

/** A file that was not durable yet is gone. The translog has its documents, so its shard gets them back by reopening. */
export class LostFileError extends PleiadError {
  constructor(id: number) {
    super(503, 'shard_not_available_exception', `segment file [${id}] was lost when a write to the store failed`);
  }
}

export function diskFull(what: string): PleiadError {
  return new PleiadError(429, 'disk_full_exception', `the disk has no room for ${what}: free some, or delete an index`);
}
