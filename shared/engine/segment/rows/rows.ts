import type { Pointer } from '../../kernels/kernels.js';
import type { RowsInfo } from '../directory.js';
import type { PagedFile } from '../file/paged-file.js';

/** One field's rows in one segment, in the layout of ./rows-writer.ts. Deleted documents count. */
export class Rows {
  /** The document of each row. */
  readonly docs: Int32Array;

  constructor(
    private readonly file: PagedFile,
    private readonly info: RowsInfo,
  ) {
    this.docs = new Int32Array(file.read(info.docs).buffer);
  }

  /** The first row of `doc` or a later document; `docs.length` if there is none. */
  rowFrom(doc: number): number {
    let [low, high] = [0, this.docs.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.docs[middle] < doc) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Points at a row, which is not aligned, until this thread's next read of any file. */
  view(row: number): Pointer {
    const { offset, rowBytes } = this.info;
    return this.file.view(offset + row * rowBytes, rowBytes);
  }

  /** A copy on the heap. */
  read(row: number): Buffer<ArrayBuffer> {
    const { offset, rowBytes } = this.info;
    return this.file.read({ offset: offset + row * rowBytes, length: rowBytes });
  }
}
