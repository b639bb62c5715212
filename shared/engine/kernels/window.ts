// A search moves through a segment one window at a time. Window `w` holds documents `w * 4096` to `w * 4096 + 4095`.
export const WINDOW_SHIFT = 12;
export const WINDOW_DOCS = 1 << WINDOW_SHIFT;
/** The size of a bit for each document of a window. */
export const WINDOW_BYTES = WINDOW_DOCS / 8;

/** Above every document and every window. */
export const END = 0x7fffffff;

export function windowsFor(docCount: number): number {
  return Math.ceil(docCount / WINDOW_DOCS);
}
