import { tooLarge } from '#shared/errors/common.js';
import type { Pointer } from '../kernels/kernels.js';
import type { Workspace } from '../kernels/workspace.js';

const BYTES_MAX = 256 << 20;
/** Enough for some hundred thousand buckets with a metric each. */
const ARENA_BYTES = 16 << 20;
const VECTOR_BYTES = 16;
/** Roughly what a bucket of a partial takes, as objects and then as text, for itself and for each child. */
const PARTIAL_BYTES = 128;

export interface ArrayType<Items> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Items;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Items;
}

/**
 * The memory of one search's aggregations on one shard. Nothing is given back before the search ends.
 * Arrays come from an arena in the workspace, where the kernels reach them, and from the heap once that is full.
 */
export class AggregationMemory {
  private usedBytes = 0;
  private next: Pointer;
  private readonly end: Pointer;

  /** It lasts as long as the workspace's present scope. */
  constructor(readonly workspace: Workspace) {
    this.next = workspace.allocate(ARENA_BYTES);
    this.end = this.next + ARENA_BYTES;
  }

  /** Counts memory that is taken in other ways. */
  reserve(bytes: number): void {
    this.usedBytes += bytes;
    if (this.usedBytes <= BYTES_MAX) return;
    throw tooLarge(`the aggregations need more than ${BYTES_MAX >> 20}mb on one shard: ask for fewer buckets`);
  }

  /** Counts a bucket that is sent to the coordinator. */
  reserveBucket(childCount: number): void {
    this.reserve(PARTIAL_BYTES * (1 + childCount));
  }

  /** Filled with 0. */
  allocate<Items>(type: ArrayType<Items>, length: number): Items {
    const bytes = Math.ceil((length * type.BYTES_PER_ELEMENT) / VECTOR_BYTES) * VECTOR_BYTES;
    this.reserve(bytes);
    const start = this.next;
    if (start + bytes > this.end) return new type(length);
    this.next += bytes;
    this.workspace.kernels.clear(start, bytes);
    return viewAt(this.workspace, start, type, length);
  }

  /** Whether kernels may be given the array's `byteOffset`. */
  isInArena(array: ArrayBufferView): boolean {
    return array.buffer === this.workspace.u8.buffer;
  }
}

/** An array that is certain to lie in the workspace. It is uninitialised, and lasts as long as the present scope. */
export function workspaceArray<Items>(workspace: Workspace, type: ArrayType<Items>, length: number): Items {
  return viewAt(workspace, workspace.allocate(length * type.BYTES_PER_ELEMENT), type, length);
}

function viewAt<Items>(workspace: Workspace, start: Pointer, type: ArrayType<Items>, length: number): Items {
  return new type(workspace.u8.buffer as ArrayBuffer, start, length);
}
