import type { Pointer } from '../../kernels/kernels.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import type { PostingsCursor } from './postings-cursor.js';

const GAPS_AT_ONCE = 4096;

/** Gives the postings of a decoded block one at a time, for work that no kernel does. It lives in the workspace. */
export class BlockReader {
  private cursor: PostingsCursor | undefined;
  private readonly denseDocs: Pointer;
  /** The index of each posting's first position, as u32, and then their number. */
  readonly starts: Pointer;
  private readonly gaps: Pointer;
  // The position gaps that `gaps` holds.
  private gapsFrom = 0;
  private gapsTo = 0;

  constructor(private readonly workspace: Workspace) {
    this.denseDocs = workspace.allocate(WINDOW_DOCS * 2);
    this.starts = workspace.allocate((WINDOW_DOCS + 1) * 4);
    this.gaps = workspace.allocate(GAPS_AT_ONCE * 4);
  }

  /** Turns to the block that `cursor` decoded last. */
  enter(cursor: PostingsCursor): void {
    this.cursor = cursor;
    this.gapsTo = 0;
    cursor.positionStarts(this.starts);
    if (cursor.dense) this.workspace.kernels.listBits(cursor.docs, this.denseDocs);
  }

  doc(posting: number): number {
    const cursor = this.cursor as PostingsCursor;
    const { u16, u32 } = this.workspace;
    return cursor.dense ? cursor.base + u16[(this.denseDocs >>> 1) + posting] : u32[(cursor.docs >>> 2) + posting];
  }

  /** A posting's positions have the indices from its start to that of the next. */
  start(posting: number): number {
    return this.workspace.u32[(this.starts >>> 2) + posting];
  }

  /** The distance from the position before, in the same document. */
  gap(index: number): number {
    if (index >= this.gapsTo || index < this.gapsFrom) this.unpackGaps(index);
    return this.workspace.u32[(this.gaps >>> 2) + index - this.gapsFrom];
  }

  private unpackGaps(index: number): void {
    const cursor = this.cursor as PostingsCursor;
    this.gapsFrom = index & ~7;
    this.gapsTo = Math.min(this.gapsFrom + GAPS_AT_ONCE, this.start(cursor.count));
    const packed = cursor.positionGaps(this.gapsFrom, this.gapsTo);
    this.workspace.kernels.unpack(packed, cursor.positionWidth, this.gapsTo - this.gapsFrom, this.gaps);
  }
}
