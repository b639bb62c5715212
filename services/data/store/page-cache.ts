import { createMemory } from '#shared/engine/kernels/kernels.js';
import { WORKSPACE_BYTES } from '#shared/engine/kernels/workspace.js';
import { PAGE_BYTES, pageRun } from '#shared/engine/segment/file/pages.js';
import { illegalArgument } from '#shared/errors/common.js';
import { noteNativeGarbage } from '#shared/runtime/garbage.js';
import { memorySettings } from '#shared/settings/memory-settings.js';
import { type CacheLayout, FIRST_PIN, LOADED_SLOT, NO_SLOT } from './cache-layout.js';
import type { SegmentFile, SegmentStore } from './segment-store.js';

const MEMORY_BYTES_MAX = 2 ** 32 - 2 * PAGE_BYTES;
const PINS_MAX = 32;
const SEARCH_READ_AHEAD = 2;
const SCAN_READ_AHEAD = 8;
/** A merge reads each page once. It goes round in this many slots, and leaves the rest to searches. */
const SCAN_SLOTS_MAX = 512;

interface Occupant {
  readonly table: Int32Array;
  readonly page: number;
}

/** Fills and evicts the slots of the shared memory. See ./cache-layout.ts. */
export class PageCache {
  readonly layout: CacheLayout;
  private readonly bytes: Uint8Array;
  private readonly slotCount: number;
  private readonly tables = new Map<number, Int32Array>();
  private readonly mailboxes = new Set<Int32Array>();
  /** By slot. It grows as slots come into use, so memory that is not needed is never touched. */
  private readonly occupants: (Occupant | undefined)[] = [undefined];
  private readonly vacant = new Set<number>();
  private readonly scanned: number[] = [];
  private hand = 0;

  /** The memory starts with a workspace for each of `threads`. */
  constructor(
    private readonly store: SegmentStore,
    sizeBytes: number,
    threads: number,
  ) {
    // However small the cache, each thread must be able to pin a page and load another.
    this.slotCount = Math.max(Math.floor(sizeBytes / PAGE_BYTES), 2 * threads + 1);
    const origin = threads * WORKSPACE_BYTES;
    const totalBytes = origin + (this.slotCount + 1) * PAGE_BYTES;
    if (totalBytes > MEMORY_BYTES_MAX) {
      const limit = `${Math.floor((MEMORY_BYTES_MAX - origin) / 2 ** 20) - 1}mb`;
      throw illegalArgument(`[${memorySettings.pageCache.key}] can be ${limit} at most, with ${threads} threads`);
    }
    const memory = createMemory(totalBytes);
    const pinCount = 2 ** Math.floor(Math.log2(Math.min(PINS_MAX, Math.max(1, this.slotCount / threads / 4))));
    this.layout = { memory, origin, pinCount, referenced: new Uint8Array(new SharedArrayBuffer(this.slotCount + 1)) };
    this.bytes = new Uint8Array(memory.buffer);
  }

  openMailbox(): Int32Array {
    const mailbox = new Int32Array(new SharedArrayBuffer((FIRST_PIN + this.layout.pinCount) * 4));
    this.mailboxes.add(mailbox);
    return mailbox;
  }

  /** Releases its pins. */
  closeMailbox(mailbox: Int32Array): void {
    this.mailboxes.delete(mailbox);
  }

  tableOf({ id, sizeBytes }: SegmentFile): Int32Array {
    let table = this.tables.get(id);
    if (table === undefined) {
      this.tables.set(id, (table = new Int32Array(new SharedArrayBuffer(Math.ceil(sizeBytes / PAGE_BYTES) * 4))));
    }
    return table;
  }

  /** Brings pages in, and pins the first in the mailbox. */
  async load(file: SegmentFile, wanted: readonly number[], isScan: boolean, mailbox: Int32Array): Promise<void> {
    const table = this.tableOf(file);
    const [first] = wanted;
    // It may have come in for another worker meanwhile.
    Atomics.store(mailbox, LOADED_SLOT, table[first]);
    if (table[first] !== NO_SLOT) return;
    const candidates = wanted.length > 1 ? wanted : pageRun(first, this.readAhead(table, first, isScan));
    const pages = candidates.filter((page) => table[page] === NO_SLOT);
    // A merge runs beside writes, whose many live objects make such collections dear.
    if (!isScan) noteNativeGarbage(pages.length * PAGE_BYTES);
    (await this.store.read(file, pages)).forEach((bytes, i) => {
      if (table[pages[i]] === NO_SLOT) this.place(bytes, { table, page: pages[i] }, isScan);
      if (i === 0) Atomics.store(mailbox, LOADED_SLOT, table[first]);
    });
  }

  /** No job may be reading the file. */
  forget(id: number): void {
    for (const slot of this.tables.get(id) ?? []) {
      if (slot === NO_SLOT) continue;
      this.occupants[slot] = undefined;
      this.vacant.add(slot);
    }
    this.tables.delete(id);
  }

  /** A search reads ahead only if it seems to be walking: if the page before is there. */
  private readAhead(table: Int32Array, page: number, isScan: boolean): number {
    const isWalking = page > 0 && table[page - 1] !== NO_SLOT;
    const count = isScan ? SCAN_READ_AHEAD : isWalking ? SEARCH_READ_AHEAD : 1;
    return Math.min(count, this.layout.pinCount);
  }

  private place(bytes: Uint8Array, occupant: Occupant, isScan: boolean): void {
    const slot = (isScan ? this.reuseScanned() : undefined) ?? this.freeSlot();
    this.vacant.delete(slot);
    this.bytes.set(bytes, this.layout.origin + slot * PAGE_BYTES);
    this.occupants[slot] = occupant;
    this.layout.referenced[slot] = Number(!isScan);
    if (isScan) this.scanned.push(slot);
    Atomics.store(occupant.table, occupant.page, slot);
  }

  private reuseScanned(): number | undefined {
    const slot = this.scanned.length < SCAN_SLOTS_MAX ? undefined : this.scanned.shift();
    return slot !== undefined && this.layout.referenced[slot] === 0 && this.evict(slot) ? slot : undefined;
  }

  /** The CLOCK algorithm. After one turn it takes any slot that is not pinned, and there always is one. */
  private freeSlot(): number {
    for (const slot of this.vacant) return slot;
    if (this.occupants.length <= this.slotCount) return this.occupants.length;
    const { referenced } = this.layout;
    for (let steps = 0; ; steps++) {
      const slot = (this.hand = (this.hand % this.slotCount) + 1);
      const isSpared = referenced[slot] !== 0 && steps < this.slotCount;
      referenced[slot] = 0;
      if (!isSpared && this.evict(slot)) return slot;
    }
  }

  private evict(slot: number): boolean {
    const occupant = this.occupants[slot];
    if (occupant === undefined) return true;
    Atomics.store(occupant.table, occupant.page, NO_SLOT);
    if (!this.isPinned(slot)) return true;
    Atomics.store(occupant.table, occupant.page, slot);
    return false;
  }

  private isPinned(slot: number): boolean {
    for (const mailbox of this.mailboxes) {
      for (let cell = LOADED_SLOT; cell < mailbox.length; cell++) if (Atomics.load(mailbox, cell) === slot) return true;
    }
    return false;
  }
}
