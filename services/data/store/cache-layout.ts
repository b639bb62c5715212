// What the page cache, on the main thread, and the workers that read it agree on. A hit takes no lock and no message.
//
// Each file has a page table that gives a page's slot. Each worker has a mailbox, in which it pins the slots that it is
// using: it writes the pin, then checks that the table still agrees. The cache clears the table's entry, then checks the
// pins. Whichever comes second sees the other, so a slot is never reused under a reader.
import type { Pointer } from '#shared/engine/kernels/kernels.js';

/** Slots are numbered from 1, so a new page table says this of every page. */
export const NO_SLOT = 0;

// The cells of a mailbox.
export const SIGNAL = 0;
/** The id of a job that should stop. */
export const CANCELLED_JOB = 1;
/** How many runs of pages the worker has sent that are not stored yet. */
export const UNSTORED_RUNS = 2;
/** Each holds the id of a job that was sent ahead, until the worker begins it or the main thread takes it back. */
export const FIRST_TICKET = 3;
export const TICKETS = 8;
/** The slot of the page that the worker asked for. This cell and those after it are pins. */
export const LOADED_SLOT = FIRST_TICKET + TICKETS;
export const FIRST_PIN = LOADED_SLOT + 1;

// The values of SIGNAL.
export const WAITING = 0;
export const LOADED = 1;
export const FAILED = 2;

export interface CacheLayout {
  readonly memory: WebAssembly.Memory;
  /** Where slot 0 would start. */
  readonly origin: Pointer;
  /** By slot: whether a search has used it since the clock's hand last passed. */
  readonly referenced: Uint8Array;
  /** For each worker. A power of two. */
  readonly pinCount: number;
}
