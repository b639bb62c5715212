import type { TermsShape } from '../indexing/document-sink.js';
import { ColumnWriter } from './columns/column-writer.js';
import { type ColumnInfo, type RowsInfo, type TermsInfo, writeDirectory } from './directory.js';
import { FileWriter } from './file/file-writer.js';
import type { Extent, PageSink } from './file/pages.js';
import { RowsWriter } from './rows/rows-writer.js';
import { StoredWriter } from './stored/stored-writer.js';
import { TermsWriter } from './terms/terms-writer.js';

/** Streams a segment out, one section at a time. Refreshes and merges both write through it. */
export class SegmentWriter {
  private readonly out: FileWriter;
  private readonly terms: TermsInfo[] = [];
  private readonly columns: ColumnInfo[] = [];
  private readonly rows: RowsInfo[] = [];
  private readonly stored: Extent;

  constructor(
    sink: PageSink,
    readonly docCount: number,
    addRecords: (writer: StoredWriter) => void,
  ) {
    this.out = new FileWriter(sink);
    const writer = new StoredWriter(this.out);
    addRecords(writer);
    this.stored = writer.finish();
  }

  writeTerms(
    field: string,
    shape: TermsShape,
    norms: Uint8Array | undefined,
    fill: (writer: TermsWriter) => void,
  ): void {
    const writer = new TermsWriter(this.out, field, shape, this.docCount, norms);
    fill(writer);
    if (writer.termCount > 0) this.terms.push(writer.finish());
  }

  writeColumn(field: string, fill: (writer: ColumnWriter) => void): void {
    const writer = new ColumnWriter(this.out, this.docCount);
    fill(writer);
    this.columns.push({ field, table: writer.finish() });
  }

  writeRows(field: string, fill: (writer: RowsWriter) => void): void {
    const writer = new RowsWriter(this.out, field);
    fill(writer);
    this.rows.push(writer.finish());
  }

  /** Returns the segment's size in bytes. */
  finish(): number {
    const { docCount, terms, columns, rows, stored } = this;
    writeDirectory(this.out, { docCount, terms, columns, rows, stored });
    return this.out.finish();
  }
}
