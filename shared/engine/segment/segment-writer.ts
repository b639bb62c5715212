import type { TermsShape } from '../indexing/document-sink.js';
import type { Workspace } from '../kernels/workspace.js';
import { ColumnWriter } from './columns/column-writer.js';
import { ValueIndexWriter } from './columns/value-index-writer.js';
import { type ColumnInfo, type RowsInfo, type StoredInfo, type TermsInfo, writeDirectory } from './directory.js';
import { FileWriter } from './file/file-writer.js';
import type { PageSink } from './file/pages.js';
import { RowsWriter } from './rows/rows-writer.js';
import { StoredWriter } from './stored/stored-writer.js';
import { TermsWriter } from './terms/terms-writer.js';

/** Streams a segment out, one section at a time. Refreshes and merges both write through it. */
export class SegmentWriter {
  private readonly out: FileWriter;
  private readonly terms: TermsInfo[] = [];
  private readonly columns: ColumnInfo[] = [];
  private readonly rows: RowsInfo[] = [];
  private readonly stored: StoredInfo;

  constructor(
    sink: PageSink,
    workspace: Workspace,
    readonly docCount: number,
    addRecords: (writer: StoredWriter) => void,
  ) {
    this.out = new FileWriter(sink);
    this.stored = workspace.scoped(() => {
      const writer = new StoredWriter(this.out, workspace);
      addRecords(writer);
      return writer.finish();
    });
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

  writeColumn(field: string, fill: (writer: ColumnWriter) => void, isIndexed = false): void {
    const index = isIndexed ? new ValueIndexWriter(this.out, field, this.docCount) : undefined;
    const writer = new ColumnWriter(this.out, this.docCount, index);
    fill(writer);
    const table = writer.finish();
    this.columns.push({ field, table, valueRuns: index?.finish() });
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
