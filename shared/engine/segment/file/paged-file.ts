import type { Pointer } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';
import { type Extent, PAGE_BYTES, type PageSource } from './pages.js';

/** Reads a file by byte offsets, so that no format has to care where pages end. */
export class PagedFile {
  constructor(
    readonly workspace: Workspace,
    private readonly source: PageSource,
  ) {}

  /** Points at up to `BUFFER_BYTES` of the file, until this thread's next read of any file. Seldom copies. */
  view(offset: number, length: number): Pointer {
    if (length === 0) return this.workspace.seam;
    const page = Math.floor(offset / PAGE_BYTES);
    const start = offset - page * PAGE_BYTES;
    if (start + length <= PAGE_BYTES) return this.source.address(page) + start;
    this.copyTo(this.workspace.seam, offset, length);
    return this.workspace.seam;
  }

  /** See `PageSource.expect`. For no more than a page's worth. */
  expect(offset: number, end: number): void {
    this.source.expect?.(Math.floor(offset / PAGE_BYTES));
    this.source.expect?.(Math.floor((end - 1) / PAGE_BYTES));
  }

  copyTo(target: Pointer, offset: number, length: number): void {
    for (let done = 0; done < length;) {
      const count = this.runAt(offset + done, length - done);
      this.workspace.kernels.copy(target + done, this.view(offset + done, count), count);
      done += count;
    }
  }

  /** A copy on the heap, at the start of its own ArrayBuffer. */
  read({ offset, length }: Extent): Buffer<ArrayBuffer> {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length;) {
      const count = this.runAt(offset + done, length - done);
      const from = this.view(offset + done, count);
      done += this.workspace.u8.copy(bytes, done, from, from + count);
    }
    return bytes;
  }

  /** How many of `length` bytes lie in the page of `offset`. */
  private runAt(offset: number, length: number): number {
    return Math.min(length, PAGE_BYTES - (offset % PAGE_BYTES));
  }
}
