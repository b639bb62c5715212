import { splitPages } from '#shared/engine/segment/file/pages.js';
import type { Runtime, Timer } from '#shared/runtime/runtime.js';
import { Serial } from '#shared/runtime/serial.js';
import { PageDatabase } from './page-database.js';
import { LostFileError, type SegmentFile, type SegmentStore } from './segment-store.js';

/** Most segments are merged away within seconds. Those that fit this and the store's own bound never reach the disk. */
const YOUNG_FILE_BYTES_MAX = 16 << 20;
const RECLAIM_DELAY_MS = 100;
const RECLAIM_RETRY_MS = 2000;

/** A file that is not durable yet. */
interface Draft {
  pageCount: number;
  /** All of its pages, while it is young. */
  young: Uint8Array[] | undefined;
  youngBytes: number;
  /** The database's epoch at the file's first write to it. */
  epoch?: number;
  spilling?: Promise<void>;
}

export class RocksStore implements SegmentStore {
  /** Hears of each file that is dropped. */
  onDrop = (_id: number): void => {};

  private readonly database: PageDatabase;
  private readonly drafts = new Map<number, Draft>();
  private youngBytes = 0;
  private nextId = 1;
  private isClosed = false;
  private dropped: number[] = [];
  private reclaimTimer: Timer | undefined;
  /** Flushes and compactions take turns, since each holds one of the few threads that reads and syncs need too. */
  private readonly maintenance = new Serial();

  constructor(
    private readonly runtime: Runtime,
    path: string,
    private readonly youngBytesMax: number,
  ) {
    this.database = new PageDatabase(path);
  }

  async sweep(kept: ReadonlySet<number>, mayDrop: boolean): Promise<void> {
    const found = await this.database.files();
    this.nextId = [...found, ...kept].reduce((next, id) => Math.max(next, id + 1), 1);
    if (mayDrop) found.filter((id) => !kept.has(id)).forEach((id) => this.drop(id));
  }

  create(): number {
    this.drafts.set(this.nextId, { pageCount: 0, young: [], youngBytes: 0 });
    return this.nextId++;
  }

  async append(id: number, run: Uint8Array): Promise<void> {
    const draft = this.drafts.get(id);
    if (draft === undefined) throw new Error(`segment file [${id}] has been dropped`);
    const pages = splitPages(run);
    const firstPage = draft.pageCount;
    draft.pageCount += pages.length;
    if (draft.young === undefined) return this.database.write(id, firstPage, pages);
    draft.young.push(...pages);
    draft.youngBytes += run.length;
    this.youngBytes += run.length;
    if (draft.youngBytes > YOUNG_FILE_BYTES_MAX || this.youngBytes > this.youngBytesMax) await this.spill(id, draft);
  }

  async read(file: SegmentFile, pages: readonly number[]): Promise<Uint8Array[]> {
    const draft = this.drafts.get(file.id);
    const young = draft?.young;
    if (young !== undefined) return pages.map((page) => young[page]);
    if (draft !== undefined) this.checkWhole(file.id, draft);
    return this.database.read(file, pages);
  }

  async persist(ids: readonly number[]): Promise<void> {
    const drafts = [...this.drafts].filter(([id]) => ids.includes(id));
    if (drafts.length === 0) return;
    for (const [id, draft] of drafts) await this.spill(id, draft);
    await this.maintenance.run(() => this.database.flush());
    for (const [id, draft] of drafts) this.checkWhole(id, draft);
    for (const [id] of drafts) this.drafts.delete(id);
  }

  drop(id: number): void {
    const draft = this.drafts.get(id);
    this.drafts.delete(id);
    this.onDrop(id);
    if (draft !== undefined) this.forgetYoung(draft);
    if (draft !== undefined && draft.epoch === undefined) return;
    this.dropped.push(id);
    this.reclaimTimer ??= this.runtime.clock.after(RECLAIM_DELAY_MS, () => void this.reclaim());
  }

  async reclaimNow(): Promise<void> {
    if (this.dropped.length === 0 || this.isClosed) return this.maintenance.run(() => {});
    this.holdTimer();
    await this.reclaim();
  }

  /** What is still waiting to be dropped is swept at the next start. */
  close(): Promise<void> {
    this.isClosed = true;
    this.holdTimer();
    return this.maintenance.run(() => this.database.close());
  }

  /** Neither a drop nor a reclaim that is under way will set another. */
  private holdTimer(): void {
    this.reclaimTimer?.cancel();
    this.reclaimTimer = { cancel() {} };
  }

  private async spill(id: number, draft: Draft): Promise<void> {
    if (draft.young === undefined) return;
    draft.epoch ??= this.database.epoch;
    await (draft.spilling ??= this.database.write(id, 0, draft.young));
    this.forgetYoung(draft);
  }

  private forgetYoung(draft: Draft): void {
    this.youngBytes -= draft.youngBytes;
    draft.youngBytes = 0;
    draft.young = undefined;
  }

  private checkWhole(id: number, { epoch }: Draft): void {
    if (epoch !== this.database.epoch) throw new LostFileError(id);
  }

  private async reclaim(): Promise<void> {
    const { clock, log } = this.runtime;
    const files = this.dropped.splice(0);
    const timer = this.reclaimTimer;
    let delayMs = RECLAIM_DELAY_MS;
    try {
      await this.maintenance.run(() => this.database.remove(files));
    } catch (error) {
      log.warn({ err: error }, 'cannot free the space of dropped segments, and will try again');
      this.dropped = [...files, ...this.dropped];
      delayMs = RECLAIM_RETRY_MS;
    }
    if (this.reclaimTimer !== timer) return;
    this.reclaimTimer = this.dropped.length === 0 ? undefined : clock.after(delayMs, () => void this.reclaim());
  }
}
