import { compareBytes } from '../../encoding/byte-reader.js';
import type { Pointer } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';
import type { TermsInfo } from '../directory.js';
import type { PagedFile } from '../file/paged-file.js';
import { TERMS_PER_BLOCK } from './terms-writer.js';

/** The first term and the place of each block of a dictionary, held on the heap. */
export class TermIndex {
  readonly offsets: Float64Array;
  readonly lengths: Uint32Array;
  private readonly keyEnds: Uint32Array;
  private readonly keys: Uint8Array;

  constructor(file: PagedFile, info: TermsInfo) {
    const blocks = Math.ceil(info.termCount / TERMS_PER_BLOCK);
    const { buffer } = file.read(info.index);
    this.offsets = new Float64Array(buffer, 0, blocks);
    this.lengths = new Uint32Array(buffer, blocks * 8, blocks);
    this.keyEnds = new Uint32Array(buffer, blocks * 12, blocks);
    this.keys = new Uint8Array(buffer, blocks * 16);
  }

  /** Puts `count` keys in the workspace, and as u32 where each starts, and then their end. */
  copyKeys(first: number, count: number, workspace: Workspace): { keys: Pointer; keyStarts: Pointer } {
    const { keyEnds } = this;
    const start = first === 0 ? 0 : keyEnds[first - 1];
    const bytes = this.keys.subarray(start, keyEnds[first + count - 1]);
    const [keys, keyStarts] = [workspace.allocate(bytes.length), workspace.allocate(4 * (count + 1))];
    const { u8, u32 } = workspace;
    u8.set(bytes, keys);
    u32[keyStarts >>> 2] = 0;
    for (let i = 0; i < count; i++) u32[(keyStarts >>> 2) + i + 1] = keyEnds[first + i] - start;
    return { keys, keyStarts };
  }

  /** The last block that starts at or before `term`; -1 if there is none. */
  blockOf(term: Uint8Array): number {
    const { keys, keyEnds } = this;
    let low = 0;
    for (let high = keyEnds.length; low < high;) {
      const middle = (low + high) >>> 1;
      const start = middle === 0 ? 0 : keyEnds[middle - 1];
      if (compareBytes(keys, start, keyEnds[middle], term, 0, term.length) <= 0) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}
