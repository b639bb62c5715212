import { tooLarge } from '#shared/errors/common.js';

/** The fielddata that one worker holds. The worker keeps one to refuse too much, and the main thread one to report it. */
export class FielddataLedger {
  private readonly byFile = new Map<number, Map<string, number>>();
  private totalBytes = 0;

  add(file: number, field: string, bytes: number): void {
    this.byFile.set(file, (this.byFile.get(file) ?? new Map<string, number>()).set(field, bytes));
    this.totalBytes += bytes;
  }

  checkRoom(field: string, bytes: number, limitBytes: number): void {
    const total = this.totalBytes + bytes;
    if (total <= limitBytes) return;
    const excess = `would be [${total}], which is larger than the limit of [${limitBytes}]`;
    throw tooLarge(`[fielddata] Data too large, data for [${field}] ${excess}`);
  }

  /** Bytes by field. */
  of(file: number): Iterable<[string, number]> {
    return this.byFile.get(file) ?? [];
  }

  forget(file: number): void {
    for (const [, bytes] of this.of(file)) this.totalBytes -= bytes;
    this.byFile.delete(file);
  }
}
