// How a node divides the memory that it may use. The shares leave about half of it to code, heaps and garbage.
import { availableParallelism, totalmem } from 'node:os';
import { illegalArgument } from '../errors/common.js';
import { memorySettings, type Share } from '../settings/memory-settings.js';
import type { Setting, Settings } from '../settings/setting.js';

const MB = 2 ** 20;
const TOTAL_BYTES_MIN = 64 * MB;
const THREADS_MAX = 8;
/** Each thread of a pool's default size brings a heap in several pools. */
const BYTES_PER_THREAD = 512 * MB;

export interface MemoryPlan {
  readonly totalBytes: number;
  readonly pageCacheBytes: number;
  readonly indexBufferBytes: number;
  /** Segments that are kept in memory, in the hope that they are merged away before a flush. */
  readonly youngSegmentBytes: number;
  readonly requestCacheBytes: number;
  /** For each worker. */
  readonly fielddataBytes: number;
  /** All the requests that are being read or answered. */
  readonly requestsBytes: number;
  /** One request, which may exceed the above while it is nearly alone. */
  readonly loneRequestBytes: number;
  /** The documents in one reply. */
  readonly replyBytes: number;
  /** The writes under way at each stage: coordinator, primary and replica. */
  readonly writesBytes: number;
  /** The default size of a thread pool. */
  readonly threads: number;
  readonly workerHeapMb: number;
  readonly workerNurseryMb: number;
}

/** The limit of the process's container or cgroup, if it has one, and otherwise the machine's memory. */
export function allowedBytes(): number {
  return Math.min(process.constrainedMemory() || Infinity, totalmem());
}

export function planMemory(settings: Settings, allowed = allowedBytes()): MemoryPlan {
  const totalBytes = settings.get(memorySettings.total)(allowed);
  if (totalBytes < TOTAL_BYTES_MIN) throw illegalArgument(`[${memorySettings.total.key}] must be at least [64mb]`);
  const part = (fraction: number, mbMax: number): number => Math.min(Math.floor(totalBytes * fraction), mbMax * MB);
  // Only a default has a ceiling.
  const share = (setting: Setting<Share>, defaultMbMax: number): number =>
    Math.min(settings.get(setting)(totalBytes), settings.values.has(setting.key) ? Infinity : defaultMbMax * MB);
  const requestsBytes = share(memorySettings.requests, 1024);
  return {
    totalBytes,
    pageCacheBytes: share(memorySettings.pageCache, 512),
    indexBufferBytes: share(memorySettings.indexBuffer, 96),
    youngSegmentBytes: part(0.02, 64),
    requestCacheBytes: share(memorySettings.requestCache, 32),
    fielddataBytes: share(memorySettings.fielddata, 512),
    requestsBytes,
    loneRequestBytes: Math.max(requestsBytes, part(0.3, 1536)),
    replyBytes: part(0.05, 400),
    writesBytes: share(memorySettings.writes, 512),
    threads: Math.min(availableParallelism(), THREADS_MAX, Math.ceil(totalBytes / BYTES_PER_THREAD)),
    workerHeapMb: Math.max(64, Math.floor(part(0.25, 4096) / MB)),
    workerNurseryMb: Math.max(6, Math.floor(part(0.012, 48) / MB)),
  };
}
