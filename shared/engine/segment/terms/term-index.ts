import { compareBytes } from '../../encoding/byte-reader.js';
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
