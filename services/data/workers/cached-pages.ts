import type { Pointer } from '#shared/engine/kernels/kernels.js';
import { PAGE_BYTES, type PageSource } from '#shared/engine/segment/file/pages.js';
import * as cells from '../store/cache-layout.js';
import type { SegmentFile } from '../store/segment-store.js';

const EXPECTED_MAX = 1024;

/** A worker's side of the page cache. See ../store/cache-layout.ts. */
export class CachedPages {
  /** Whether the current job reads its pages once only. */
  isScan = false;
  // For each pin: whose page it holds, and where that lies. Reading a pinned page again takes no atomic operation.
  private readonly pinnedFiles: Float64Array;
  private readonly pinnedPages: Int32Array;
  private readonly addresses: Uint32Array;
  /** By file: pages that are not cached and that the job will read, in that order. */
  private readonly expected = new Map<number, Set<number>>();

  constructor(
    private readonly layout: cells.CacheLayout,
    private readonly mailbox: Int32Array,
    private readonly requestPages: (file: SegmentFile, pages: number[]) => void,
  ) {
    this.pinnedFiles = new Float64Array(layout.pinCount);
    this.pinnedPages = new Int32Array(layout.pinCount);
    this.addresses = new Uint32Array(layout.pinCount);
  }

  source(file: SegmentFile, table: Int32Array): PageSource {
    const { pinnedFiles, pinnedPages, addresses } = this;
    const { id } = file;
    const mask = this.layout.pinCount - 1;
    return {
      address: (page): Pointer => {
        const pin = (page + id) & mask;
        if (pinnedPages[pin] !== page || pinnedFiles[pin] !== id) this.pin(pin, file, table, page);
        return addresses[pin];
      },
      expect: (page): void => {
        if (table[page] !== cells.NO_SLOT) return;
        const pages = this.expected.get(id) ?? new Set();
        if (pages.size < EXPECTED_MAX) this.expected.set(id, pages.add(page));
      },
    };
  }

  /** At the end of each job. */
  unpinAll(): void {
    this.pinnedFiles.fill(0);
    if (this.expected.size > 0) this.expected.clear();
    this.mailbox.fill(cells.NO_SLOT, cells.LOADED_SLOT);
  }

  private pin(pin: number, file: SegmentFile, table: Int32Array, page: number): void {
    const { mailbox, layout } = this;
    this.pinnedFiles[pin] = 0;
    let slot = Atomics.load(table, page);
    Atomics.store(mailbox, cells.FIRST_PIN + pin, slot);
    if (slot === cells.NO_SLOT || Atomics.load(table, page) !== slot) {
      slot = this.load(file, page);
      Atomics.store(mailbox, cells.FIRST_PIN + pin, slot);
    }
    if (!this.isScan) layout.referenced[slot] = 1;
    this.pinnedFiles[pin] = file.id;
    this.pinnedPages[pin] = page;
    this.addresses[pin] = layout.origin + slot * PAGE_BYTES;
  }

  /** A miss is a round trip through three threads, which costs more than reading a page. So one brings several. */
  private withExpected(file: SegmentFile, page: number): number[] {
    const pages = [page];
    const expected = this.expected.get(file.id);
    if (expected?.delete(page) !== true) return pages;
    for (const other of expected) {
      if (pages.length === this.layout.pinCount) break;
      expected.delete(other);
      pages.push(other);
    }
    return pages;
  }

  /** Blocks. The main thread always answers, or ends this one. */
  private load(file: SegmentFile, page: number): number {
    const { mailbox } = this;
    Atomics.store(mailbox, cells.SIGNAL, cells.WAITING);
    this.requestPages(file, this.withExpected(file, page));
    while (Atomics.load(mailbox, cells.SIGNAL) === cells.WAITING) Atomics.wait(mailbox, cells.SIGNAL, cells.WAITING);
    // The main thread knows why, and tells the job's caller.
    if (Atomics.load(mailbox, cells.SIGNAL) === cells.FAILED) throw new Error('a page could not be read');
    return Atomics.load(mailbox, cells.LOADED_SLOT);
  }
}
