/**
 * A field's dictionary: its terms in byte order, in blocks of 32, so a term's rank gives its block.
 *
 *   entry    = shared prefix length | suffix length | suffix | postings or inline             (numbers are varints)
 *   postings = twice the document frequency | their offset, less the last such offset in the block
 *   inline   = 1 + twice the zigzag of: the term's one document, less the last such document in the block
 *   index    = block offsets: f64[] | block lengths: u32[] | key ends: u32[] | keys, each a block's first term
 *
 * Example: after "star" at offset 100, "start" in 2 documents at offset 107 is `04 01 74 04 07`.
 */
import { ByteWriter } from '../../encoding/byte-writer.js';
import { DoubleList, IntList } from '../../encoding/lists.js';
import { TERM_BYTES_MAX, type TermsShape } from '../../indexing/document-sink.js';
import type { TermsInfo } from '../directory.js';
import type { FileWriter } from '../file/file-writer.js';
import { isInline } from '../postings/format.js';
import { LENGTH_OF_NORM } from '../postings/norms.js';
import { PostingsWriter } from '../postings/postings-writer.js';

export const TERMS_PER_BLOCK = 32;
/** Blocks are held back until there are this many bytes, so that a walk through the dictionary touches few pages. */
const RUN_BYTES = 1 << 20;

export class TermsWriter {
  readonly postings: PostingsWriter;
  termCount = 0;

  private readonly pivotLength: number;
  private readonly previous = new Uint8Array(TERM_BYTES_MAX);
  private previousLength = 0;
  private previousOffset = 0;
  private previousDoc = 0;

  private readonly run = new ByteWriter();
  private runFirstBlock = 0;
  private readonly blockOffsets = new DoubleList();
  private readonly blockLengths = new IntList();
  private readonly keyEnds = new IntList();
  private readonly keys = new ByteWriter();

  constructor(
    private readonly out: FileWriter,
    private readonly field: string,
    private readonly shape: TermsShape,
    segmentDocs: number,
    private readonly norms: Uint8Array | undefined,
  ) {
    this.pivotLength = norms === undefined ? 1 : meanLength(norms);
    this.postings = new PostingsWriter(out, shape, segmentDocs, norms, this.pivotLength);
  }

  /** Names the postings that were added since the last call, and returns the term's rank; -1 if there were none. */
  finishTerm(bytes: Uint8Array, start: number, end: number): number {
    const { docFrequency } = this.postings;
    if (docFrequency === 0) return -1;
    const pointer = this.postings.finishTerm();
    if (this.termCount % TERMS_PER_BLOCK === 0) this.startBlock(bytes, start, end);

    const { run, previous } = this;
    const length = end - start;
    const sharedMax = Math.min(length, this.previousLength);
    let shared = 0;
    while (shared < sharedMax && previous[shared] === bytes[start + shared]) shared++;
    for (let i = shared; i < length; i++) previous[i] = bytes[start + i];
    this.previousLength = length;

    run.varint(shared);
    run.varint(length - shared);
    run.range(bytes, start + shared, end);
    if (isInline(this.shape, docFrequency)) {
      const step = pointer - this.previousDoc;
      run.varint(step < 0 ? -4 * step - 1 : 4 * step + 1);
      this.previousDoc = pointer;
    } else {
      run.varint(2 * docFrequency);
      run.varint(pointer - this.previousOffset);
      this.previousOffset = pointer;
    }
    return this.termCount++;
  }

  finish(): TermsInfo {
    const { out, field, shape, termCount, pivotLength } = this;
    const { docCount, totalFrequency } = this.postings;
    this.endBlock();
    this.writeRun();
    const index = out.section(
      this.blockOffsets.view(),
      this.blockLengths.view(),
      this.keyEnds.view(),
      this.keys.view(),
    );
    const norms = this.norms && out.section(this.norms);
    return { field, shape, termCount, docCount, totalFrequency, index, norms, pivotLength };
  }

  private startBlock(bytes: Uint8Array, start: number, end: number): void {
    this.endBlock();
    if (this.run.length >= RUN_BYTES) this.writeRun();
    this.blockOffsets.push(this.run.length);
    this.keys.range(bytes, start, end);
    this.keyEnds.push(this.keys.length);
    this.previousLength = this.previousOffset = this.previousDoc = 0;
  }

  private endBlock(): void {
    const { values, length } = this.blockOffsets;
    if (length > 0) this.blockLengths.push(this.run.length - values[length - 1]);
  }

  private writeRun(): void {
    const { offset } = this.out.section(this.run.view());
    while (this.runFirstBlock < this.blockOffsets.length) this.blockOffsets.values[this.runFirstBlock++] += offset;
    this.run.length = 0;
  }
}

function meanLength(norms: Uint8Array): number {
  let total = 0;
  let docs = 0;
  for (let doc = 0; doc < norms.length; doc++) {
    total += LENGTH_OF_NORM[norms[doc]];
    if (norms[doc] > 0) docs++;
  }
  return docs === 0 ? 1 : total / docs;
}
