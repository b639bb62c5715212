import { WINDOW_BYTES, WINDOW_DOCS } from '../kernels/window.js';
import type { Column } from './columns/column.js';

/** Which of a segment's documents are nested, and in which. See ./metadata-fields.ts. */
export class Nesting {
  /** A bit for each nested document, padded to whole windows. */
  readonly bits: Uint8Array;
  readonly count: number = 0;
  /** By document; -1 for a root. */
  readonly parents: Int32Array;

  constructor(distances: Column) {
    this.bits = new Uint8Array(distances.windowCount * WINDOW_BYTES);
    this.parents = new Int32Array(distances.docCount).fill(-1);
    const cursor = distances.cursor(distances.file.workspace.values);
    for (let doc = 0; doc < distances.docCount; doc++) {
      const own = doc % WINDOW_DOCS;
      if (own === 0) cursor.load(doc / WINDOW_DOCS);
      const { starts, values } = cursor;
      if (starts !== undefined && starts[own] === starts[own + 1]) continue;
      this.parents[doc] = doc - values[starts?.[own] ?? own];
      this.bits[doc >>> 3] |= 1 << (doc & 7);
      this.count++;
    }
  }

  rootOf(doc: number): number {
    while (this.parents[doc] >= 0) doc = this.parents[doc];
    return doc;
  }

  /** The first document after all that are nested in `doc`, however deeply. */
  endOf(doc: number): number {
    let end = doc + 1;
    while (end < this.parents.length && this.parents[end] >= doc) end++;
    return end;
  }
}
