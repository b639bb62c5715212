import type { Pointer } from '../../kernels/kernels.js';

/** A segment is one file, which is stored and cached in pages of this size. */
export const PAGE_BYTES = 65_536;

/** The engine's only way to read. It may block until the page has been loaded. */
export interface PageSource {
  /** Where the page lies in the shared memory, until this thread asks any source for another. */
  address(page: number): Pointer;
}

/** Receives a file in order, in runs of whole pages but for the last. It may keep what it is given. */
export type PageSink = (pages: Uint8Array<ArrayBuffer>) => void;

export interface Extent {
  readonly offset: number;
  readonly length: number;
}
