import { WINDOW_BYTES, WINDOW_DOCS } from '../kernels/window.js';
import type { Column } from './columns/column.js';
import type { FieldTerms } from './terms/field-terms.js';

/** Which of a segment's documents are nested, and in which. See ./metadata-fields.ts. */
export class Nesting {
  /** A bit for each nested document, padded to whole windows. */
  readonly bits: Uint8Array;
  readonly count: number = 0;
  /** By document; -1 for a root. */
  readonly parents: Int32Array;

  private paths: { names: string[]; ordinals: Uint16Array } | undefined;

  constructor(
    distances: Column,
    private readonly pathTerms: () => FieldTerms | undefined,
  ) {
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

  /** Empty for a root. */
  pathOf(doc: number): string {
    const { names, ordinals } = (this.paths ??= this.readPaths());
    return names[ordinals[doc]];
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

  private readPaths(): { names: string[]; ordinals: Uint16Array } {
    const names = [''];
    const ordinals = new Uint16Array(this.parents.length);
    const terms = this.pathTerms();
    if (terms === undefined) return { names, ordinals };
    const { workspace } = terms.file;
    for (const cursor = terms.cursor(); cursor.next(); names.push(cursor.term().toString())) {
      workspace.scoped(() => {
        const marks = workspace.allocate(this.bits.length);
        workspace.kernels.clear(marks, this.bits.length);
        terms.postings(cursor).markAll(marks);
        for (let doc = 0; doc < ordinals.length; doc++) {
          if (workspace.u8[marks + (doc >>> 3)] & (1 << (doc & 7))) ordinals[doc] = names.length;
        }
      });
    }
    return { names, ordinals };
  }
}
