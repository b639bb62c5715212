// The messages between the main thread and a worker. A worker runs one job at a time.
import type { Schema } from '#proto/internal/storage.js';
import type { Failure } from '#proto/v1/common.js';
import type { Pointer } from '#shared/engine/kernels/kernels.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';
import type { CacheLayout } from '../store/cache-layout.js';
import type { SegmentFile } from '../store/segment-store.js';
import type { JobName } from './jobs.js';
import type { SegmentList } from './workers.js';

export interface ThreadData {
  readonly layout: CacheLayout;
  readonly mailbox: Int32Array;
  readonly workspace: Pointer;
  readonly memory: MemoryPlan;
  /** How far the thread gives way to others, as Unix counts it. */
  readonly niceness: number;
}

export interface JobMessage {
  readonly id: number;
  readonly name: JobName;
  readonly input: unknown;
  /** A key, if the worker has been sent the schema before. */
  readonly schema: string | Schema | undefined;
  /** Likewise, an id. */
  readonly segments: number | SegmentList | undefined;
  readonly news: News | undefined;
  /** Set if it was sent ahead. See ./job-line.ts. */
  readonly ticket: number | undefined;
}

export interface News {
  /** The page tables of the files that the worker has not seen yet. */
  readonly tables: Map<number, Int32Array>;
  // What it can let go of.
  readonly files: number[];
  readonly lists: number[];
  readonly schemas: string[];
}

export type WorkerMessage =
  | { readonly kind: 'ready' }
  | { readonly kind: 'done'; readonly output: unknown }
  /** `stack` is set for a bug. */
  | { readonly kind: 'failed'; readonly failure: Failure; readonly stack: string | undefined }
  | { readonly kind: 'miss'; readonly file: SegmentFile; readonly pages: number[]; readonly isScan: boolean }
  | { readonly kind: 'fielddata'; readonly file: number; readonly field: string; readonly bytes: number }
  | { readonly kind: 'pages'; readonly pages: Uint8Array };
