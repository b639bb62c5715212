// What cluster code may know of the outside world. The simulation supplies its own of each.
import type { Logger } from 'pino';

export type { Logger };

export interface Timer {
  cancel(): void;
}

export interface Clock {
  /** Whole milliseconds since 1970. May jump. */
  now(): number;
  /** Milliseconds since some fixed moment. Never goes back. */
  elapsed(): number;
  after(delayMs: number, action: () => void): Timer;
}

export interface Random {
  /** In [0, 1). */
  fraction(): number;
  /** 22 URL-safe characters that no other call returns. */
  uuid(): string;
}

export interface Runtime {
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Logger;
}

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}
