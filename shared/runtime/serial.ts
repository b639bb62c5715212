const ignore = (): void => {};

/** Runs asynchronous tasks one at a time, in the order in which they were given. Its callers bound their number. */
export class Serial {
  private last: Promise<void> = Promise.resolve();

  run<Result>(task: () => Promise<Result> | Result): Promise<Result> {
    const result = this.last.then(task);
    this.last = result.then(ignore, ignore);
    return result;
  }
}

export interface Deferred<Value> {
  readonly promise: Promise<Value>;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

export function deferred<Value = void>(): Deferred<Value> {
  let settlers: Omit<Deferred<Value>, 'promise'> = { resolve: ignore, reject: ignore };
  const promise = new Promise<Value>((resolve, reject) => (settlers = { resolve, reject }));
  return { promise, ...settlers };
}
