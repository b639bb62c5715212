import { type Deferred, deferred } from './serial.js';

/** A number that only rises, and that can be waited for. Its callers bound their number. */
export class Watermark {
  private waiters: (Deferred<void> & { readonly level: number })[] = [];
  private failure: unknown;

  constructor(public value: number) {}

  get waiting(): number {
    return this.waiters.length;
  }

  reach(level: number): Promise<void> {
    if (this.failure !== undefined) return Promise.reject(this.failure as Error);
    if (level <= this.value) return Promise.resolve();
    const waiter = { ...deferred(), level };
    this.waiters.push(waiter);
    return waiter.promise;
  }

  raise(value: number): void {
    if (value <= this.value || this.failure !== undefined) return;
    this.value = value;
    if (this.waiters.length === 0) return;
    for (const waiter of this.waiters) if (waiter.level <= value) waiter.resolve();
    this.waiters = this.waiters.filter(({ level }) => level > value);
  }

  /** It will rise no further. */
  fail(error: unknown): void {
    this.failure ??= error;
    for (const waiter of this.waiters.splice(0)) waiter.reject(error);
  }
}
