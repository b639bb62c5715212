/**
 * Rows hold one run of bytes for each document that has the field, all of one width, as vectors need.
 *
 *   rows | docs: an i32 for each row, ascending
 *
 * Example: `aa bb` for document 0 and `cc dd` for document 2 are `aa bb cc dd | 00 00 00 00 02 00 00 00`.
 */
import { IntList } from '../../encoding/lists.js';
import type { RowsInfo } from '../directory.js';
import type { FileWriter } from '../file/file-writer.js';

export class RowsWriter {
  private readonly offset: number;
  private readonly docs = new IntList();
  private rowBytes = 0;

  constructor(
    private readonly out: FileWriter,
    private readonly field: string,
  ) {
    this.offset = out.position;
  }

  /** Documents ascend. */
  add(doc: number, row: Uint8Array): void {
    this.rowBytes = row.length;
    this.docs.push(doc);
    this.out.section(row);
  }

  finish(): RowsInfo {
    const { field, offset, rowBytes } = this;
    return { field, offset, rowBytes, docs: this.out.section(this.docs.view()) };
  }
}
