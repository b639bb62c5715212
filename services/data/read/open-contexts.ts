import { PleiadError } from '#shared/errors/error.js';
import type { Runtime, Timer } from '#shared/runtime/runtime.js';
import type { ShardView } from './shard-view.js';

interface Open<Context> {
  readonly context: Context;
  lifeMs: number;
  expiry: Timer;
}

/** Keeps snapshots, and what goes with them, from one request to another. One that is left unused expires. */
export class OpenContexts<Context extends ShardView> {
  private readonly open = new Map<string, Open<Context>>();
  private readonly prefix: string;
  private count = 0;

  /** `onRelease` hears of each context's end, whatever its cause. */
  constructor(
    private readonly runtime: Runtime,
    private readonly onRelease: (context: Context) => void = () => {},
  ) {
    this.prefix = runtime.random.uuid();
  }

  get size(): number {
    return this.open.size;
  }

  keep(context: Context, lifeMs: number, owner = ''): string {
    const id = `${owner}${this.prefix}${this.count++}`;
    context.snapshot.acquire();
    context.shard.context.activity.counts.openSearchContexts++;
    this.open.set(id, { context, lifeMs, expiry: this.expireAfter(id, lifeMs) });
    return id;
  }

  find(id: string): Context | undefined {
    return this.open.get(id)?.context;
  }

  /** Starts its life anew, at the length that it had unless another is given. */
  renew(id: string, lifeMs?: number): void {
    const open = this.open.get(id);
    if (open === undefined) return;
    open.expiry.cancel();
    open.lifeMs = lifeMs ?? open.lifeMs;
    open.expiry = this.expireAfter(id, open.lifeMs);
  }

  /** Returns whether there was such a context. */
  release(id: string): boolean {
    const open = this.open.get(id);
    if (open === undefined) return false;
    this.open.delete(id);
    open.expiry.cancel();
    open.context.shard.context.activity.counts.openSearchContexts--;
    open.context.snapshot.release();
    this.onRelease(open.context);
    return true;
  }

  /** Returns how many there were. */
  releaseWhere(isDone: (context: Context) => boolean): number {
    return [...this.open].filter(([id, { context }]) => isDone(context) && this.release(id)).length;
  }

  private expireAfter(id: string, lifeMs: number): Timer {
    return this.runtime.clock.after(lifeMs, () => this.release(id));
  }
}

export function contextMissing(id: string): never {
  throw new PleiadError(404, 'search_context_missing_exception', `No search context found for id [${id}]`);
}
