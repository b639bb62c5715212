import type { Cancellation } from './service.js';

const nothing = (): void => {};

/** A `Cancellation` together with the right to trigger it. */
export class CancellationSource implements Cancellation {
  cancelled = false;
  /** Made on first use, since most calls are never listened to. */
  private listeners: Set<() => void> | undefined;

  /** If it is cancelled already, `listener` is called at once. */
  onCancel(listener: () => void): () => void {
    if (this.cancelled) {
      listener();
      return nothing;
    }
    // Wrapped so that one function can be registered twice, and each registration ended on its own.
    const registration = (): void => listener();
    const listeners = (this.listeners ??= new Set());
    listeners.add(registration);
    return () => listeners.delete(registration);
  }

  cancel(): void {
    if (this.cancelled) return;
    this.cancelled = true;
    this.listeners?.forEach((listener) => listener());
    this.listeners = undefined;
  }
}
