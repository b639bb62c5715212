import type { Pointer } from '../../kernels/kernels.js';

/** A segment is one file, which is stored and cached in pages of this size. */
export const PAGE_BYTES = 65_536;

/** The engine's only way to read. It may block until the page has been loaded. */
export interface PageSource {
  /** Where the page lies in the shared memory, until this thread asks any source for another. */
  address(page: number): Pointer;
  /** Says that the page will be read soon, so that it may be loaded along with another. */
  expect?(page: number): void;
}

/** Receives a file in order, in runs of whole pages but for the last. It may keep what it is given. */
export type PageSink = (pages: Uint8Array<ArrayBuffer>) => void;

export interface Extent {
  readonly offset: number;
  readonly length: number;
}

export function pageRun(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => first + i);
}

/** Views of the pages of what a sink was given. */
export function splitPages(run: Uint8Array): Uint8Array[] {
  const count = Math.ceil(run.length / PAGE_BYTES);
  return Array.from({ length: count }, (_, page) => run.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES));
}
