import { tooLarge } from '#shared/errors/common.js';
import { type Bits, type Kernels, loadKernels, OVERRUN_BYTES, type Pointer, type Scores } from './kernels.js';
import { WINDOW_BYTES, WINDOW_DOCS } from './window.js';

export const WORKSPACE_BYTES = 64 << 20;
/** The size of each of the large temporaries. */
export const BUFFER_BYTES = 2 << 20;
const TERM_ROOM = 32 << 10;

/** One thread's kernels, its views of the shared memory, and its private region of that memory. */
export class Workspace {
  readonly kernels: Kernels;
  readonly u8: Buffer;
  readonly u16: Uint16Array;
  readonly u32: Uint32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;

  // Temporaries. Anything may overwrite them, so they hold only between one kernel call and the next few.
  readonly selection: Pointer;
  readonly integers: Pointer;
  readonly lanes: Pointer;
  readonly values: Pointer;
  readonly buffer: Pointer;
  /** A term that is being looked up, and then what its entry points at. */
  readonly term: Pointer;
  /** Where a file joins data that crosses the end of a page. */
  readonly seam: Pointer;

  private top: Pointer;
  private readonly end: Pointer;

  constructor(memory: WebAssembly.Memory, start: Pointer) {
    this.kernels = loadKernels(memory);
    this.u8 = Buffer.from(memory.buffer);
    this.u16 = new Uint16Array(memory.buffer);
    this.u32 = new Uint32Array(memory.buffer);
    this.f32 = new Float32Array(memory.buffer);
    this.f64 = new Float64Array(memory.buffer);
    this.top = start;
    this.end = start + WORKSPACE_BYTES;
    this.selection = this.allocate(WINDOW_DOCS * 4);
    this.integers = this.allocate(WINDOW_DOCS * 4);
    this.lanes = this.allocate(WINDOW_DOCS * 4);
    this.values = this.allocate(WINDOW_DOCS * 8);
    this.buffer = this.allocate(BUFFER_BYTES);
    this.term = this.allocate(TERM_ROOM);
    this.seam = this.allocate(BUFFER_BYTES);
  }

  /** Uninitialised, and valid until the enclosing `scoped` ends. */
  allocate(bytes: number): Pointer {
    const pointer = this.top;
    const next = pointer + Math.ceil((bytes + OVERRUN_BYTES) / 16) * 16;
    if (next > this.end) throw tooLarge(`the request needs more than ${WORKSPACE_BYTES >> 20}mb of working memory`);
    this.top = next;
    return pointer;
  }

  allocateBits(): Bits {
    return this.allocate(WINDOW_BYTES);
  }

  allocateScores(): Scores {
    return this.allocate(WINDOW_DOCS * 8);
  }

  /** Runs `work`, then frees all that it allocated. */
  scoped<Result>(work: () => Result): Result {
    const mark = this.top;
    try {
      return work();
    } finally {
      this.top = mark;
    }
  }

  copyBits(to: Bits, from: Bits): void {
    this.kernels.copy(to, from, WINDOW_BYTES);
  }
}
