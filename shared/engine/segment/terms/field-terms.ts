import { TERM_BYTES_MAX } from '../../indexing/document-sink.js';
import type { Pointer } from '../../kernels/kernels.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import type { TermsInfo } from '../directory.js';
import type { PagedFile } from '../file/paged-file.js';
import { PostingsCursor, type TermEntry } from '../postings/postings-cursor.js';
import { TermCursor } from './term-cursor.js';
import { TermIndex } from './term-index.js';
import { TERMS_PER_BLOCK } from './terms-writer.js';

/** One field's dictionary, postings and norms in one segment. It has at least one term. */
export class FieldTerms {
  private readonly index: TermIndex;
  private readonly finder: TermCursor;

  constructor(
    readonly file: PagedFile,
    readonly info: TermsInfo,
  ) {
    this.index = new TermIndex(file, info);
    this.finder = this.cursor();
  }

  get dictionaryBytes(): number {
    return this.index.lengths.reduce((sum, length) => sum + length, this.info.index.length);
  }

  cursor(): TermCursor {
    return new TermCursor(this.file, this.info, this.index);
  }

  find(term: Uint8Array): TermEntry | undefined {
    const { file, index } = this;
    const block = term.length > TERM_BYTES_MAX ? -1 : index.blockOf(term);
    if (block < 0) return undefined;
    const { kernels, u8, f64, term: wanted } = file.workspace;
    for (let i = 0; i < term.length; i++) u8[wanted + i] = term[i];
    const count = Math.min(TERMS_PER_BLOCK, this.info.termCount - block * TERMS_PER_BLOCK);
    const entries = file.view(index.offsets[block], index.lengths[block]);
    const docFrequency = kernels.findTerm(entries, count, wanted, term.length);
    return docFrequency === 0 ? undefined : { docFrequency, pointer: f64[wanted >>> 3] };
  }

  /** The term that an ordinal stands for. Ascending ordinals are the fastest. */
  termAt(ordinal: number): Buffer {
    this.finder.seekRank(ordinal);
    return this.finder.term();
  }

  postings(entry: TermEntry): PostingsCursor {
    return new PostingsCursor(this.file, this.info.shape, entry);
  }

  /** A copy of every document's norm. Empty if the field has none. */
  allNorms(): Uint8Array {
    return this.info.norms === undefined ? new Uint8Array(0) : this.file.read(this.info.norms);
  }

  /** A view of a window's norms. Undefined if the field has none. */
  norms(window: number): Pointer | undefined {
    const { norms } = this.info;
    const start = window * WINDOW_DOCS;
    return norms && this.file.view(norms.offset + start, Math.min(WINDOW_DOCS, norms.length - start));
  }
}
