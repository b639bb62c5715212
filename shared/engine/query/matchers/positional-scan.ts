import { IntList } from '../../encoding/lists.js';
import type { Bits, Pointer } from '../../kernels/kernels.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import { BlockReader } from '../../segment/postings/block-reader.js';
import type { PostingsCursor } from '../../segment/postings/postings-cursor.js';

/** Is given each term's ascending positions in one document, which hold only during the call. */
export type PositionsTest = (doc: number, positions: readonly IntList[]) => boolean;

interface Lane {
  readonly cursor: PostingsCursor;
  readonly reader: BlockReader;
  /** The term's postings among the hits, and which of them comes next. */
  readonly selection: Pointer;
  count: number;
  next: number;
}

/** Reads the positions of several terms, document by document. The general, slower way to match by position. */
export class PositionalScan {
  private readonly lanes: Lane[];
  private positions: IntList[] | undefined;
  private readonly termHits: Bits;
  private readonly docs: Pointer;

  constructor(
    private readonly workspace: Workspace,
    cursors: readonly PostingsCursor[],
  ) {
    this.lanes = cursors.map((cursor) => ({
      cursor,
      reader: new BlockReader(workspace),
      selection: workspace.allocate(WINDOW_DOCS * 4),
      count: 0,
      next: 0,
    }));
    this.termHits = workspace.allocateBits();
    this.docs = workspace.allocate(WINDOW_DOCS * 2);
  }

  /** Narrows `hits` to the documents that pass `test`, and returns whether any does. A term may be absent from them. */
  narrow(window: number, hits: Bits, test: PositionsTest): boolean {
    const { kernels, u8, u16 } = this.workspace;
    const positions = (this.positions ??= this.lanes.map(() => new IntList(16)));
    for (const lane of this.lanes) this.enter(lane, window, hits);
    const count = kernels.listBits(hits, this.docs);
    let left = count;
    for (let i = 0; i < count; i++) {
      const doc = u16[(this.docs >>> 1) + i];
      for (let term = 0; term < positions.length; term++) this.read(this.lanes[term], doc, positions[term]);
      if (test(doc, positions)) continue;
      u8[hits + (doc >>> 3)] &= ~(1 << (doc & 7));
      left--;
    }
    return left > 0;
  }

  private enter(lane: Lane, window: number, hits: Bits): void {
    const { workspace, termHits } = this;
    workspace.copyBits(termHits, hits);
    lane.count = lane.cursor.select(window, termHits);
    lane.next = 0;
    if (lane.count === 0) return;
    workspace.kernels.copy(lane.selection, workspace.selection, lane.count * 4);
    lane.reader.enter(lane.cursor);
  }

  private read(lane: Lane, doc: number, positions: IntList): void {
    positions.length = 0;
    const selected = this.workspace.u32[(lane.selection >>> 2) + lane.next];
    if (lane.next === lane.count || (selected & 0xffff) !== doc) return;
    lane.next++;
    const { reader } = lane;
    const end = reader.start((selected >>> 16) + 1);
    for (let index = reader.start(selected >>> 16), position = 0; index < end; index++) {
      positions.push((position += reader.gap(index)));
    }
  }
}

/** How often each term stands at its offset from one start. */
export function exactOccurrences(positions: readonly IntList[], offsets: readonly number[]): number {
  const next = offsets.map(() => 0);
  let occurrences = 0;
  for (let i = 0; i < positions[0].length; i++) {
    const start = positions[0].values[i] - offsets[0];
    const isComplete = positions.every(({ values, length }, term) => {
      while (next[term] < length && values[next[term]] < start + offsets[term]) next[term]++;
      return next[term] < length && values[next[term]] === start + offsets[term];
    });
    if (isComplete) occurrences++;
  }
  return occurrences;
}
