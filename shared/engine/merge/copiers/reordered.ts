import { IntList } from '../../encoding/lists.js';
import type { ColumnWriter } from '../../segment/columns/column-writer.js';
import type { PostingsWriter } from '../../segment/postings/postings-writer.js';
import type { RowsWriter } from '../../segment/rows/rows-writer.js';
import type { StoredReader } from '../../segment/stored/stored-reader.js';
import type { StoredWriter } from '../../segment/stored/stored-writer.js';
import type { MergeSource } from '../merge-source.js';
import { readWholeColumn } from '../whole-column.js';
import type { Copier, OrdinalMaps, PostingsRelay } from './copier.js';

/** For a merge that sorts: it goes through the merged documents, and fetches each from its source. */
export class Reordered implements Copier {
  /** Both by merged document. */
  private readonly sourceOf: Int32Array;
  private readonly docOf: Int32Array;

  constructor(
    private readonly sources: readonly MergeSource[],
    docCount: number,
  ) {
    this.sourceOf = new Int32Array(docCount);
    this.docOf = new Int32Array(docCount);
    sources.forEach(({ docMap }, source) =>
      docMap.forEach((merged, doc) => {
        if (merged < 0) return;
        this.sourceOf[merged] = source;
        this.docOf[merged] = doc;
      }),
    );
  }

  records(out: StoredWriter): void {
    const readers = this.sources.map(({ segment }) => new RecordReader(segment.stored()));
    this.docOf.forEach((doc, merged) => readers[this.sourceOf[merged]].copy(doc, out));
  }

  column(field: string, maps: OrdinalMaps | undefined, out: ColumnWriter): void {
    const columns = this.sources.map(({ segment }) => readWholeColumn(segment, field, maps?.get(segment)));
    this.docOf.forEach((doc, merged) => {
      const { starts, values, residuals } = columns[this.sourceOf[merged]];
      for (let i = starts[doc]; i < starts[doc + 1]; i++) out.add(merged, values[i], residuals[i]);
    });
  }

  rows(field: string, out: RowsWriter): void {
    this.docOf.forEach((doc, merged) => {
      const rows = this.sources[this.sourceOf[merged]].segment.rows(field);
      if (rows === undefined) return;
      const row = rows.rowFrom(doc);
      if (rows.docs[row] === doc) out.add(merged, rows.read(row));
    });
  }

  postings(out: PostingsWriter): PostingsRelay {
    return new PostingsSorter(out, this.docOf.length);
  }
}

/** Keeps the last block that it read, since a source that is sorted already is read from start to end. */
class RecordReader {
  private firstDoc = 0;
  private bytes = new Uint8Array(0);
  private ends = [0];

  constructor(private readonly stored: StoredReader) {}

  copy(doc: number, out: StoredWriter): void {
    if (doc < this.firstDoc || doc - this.firstDoc >= this.ends.length - 1) this.load(this.stored.blockOf(doc));
    out.add(this.bytes, this.ends[doc - this.firstDoc], this.ends[doc - this.firstDoc + 1]);
  }

  private load(block: number): void {
    this.firstDoc = this.stored.firstDocOf(block);
    const { bytes, ends } = this.stored.records(block, this.stored.docsIn(block));
    this.bytes = new Uint8Array(bytes);
    this.ends = ends;
  }
}

class PostingsSorter implements PostingsRelay {
  readonly sink = this;
  private readonly docs = new IntList();
  private readonly gaps = new IntList();
  /** Both by document, for those in `docs`. */
  private readonly frequencies: Int32Array;
  private readonly firstGaps: Int32Array;

  constructor(
    private readonly out: PostingsWriter,
    docCount: number,
  ) {
    this.frequencies = new Int32Array(docCount);
    this.firstGaps = new Int32Array(docCount);
  }

  add(doc: number, frequency: number): void {
    this.docs.push(doc);
    this.frequencies[doc] = frequency;
    this.firstGaps[doc] = this.gaps.length;
  }

  addPositionGap(gap: number): void {
    this.gaps.push(gap);
  }

  endTerm(): void {
    const { out, gaps, frequencies, firstGaps } = this;
    for (const doc of this.docs.view().sort()) {
      out.add(doc, frequencies[doc]);
      if (gaps.length === 0) continue;
      for (let i = 0; i < frequencies[doc]; i++) out.addPositionGap(gaps.values[firstGaps[doc] + i]);
    }
    this.docs.length = gaps.length = 0;
  }
}
