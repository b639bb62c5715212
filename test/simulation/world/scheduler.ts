import { setImmediate as drainMicrotasks } from 'node:timers/promises';
import { Heap } from '#shared/engine/heap.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { Random } from '../../bench/random.js';

/** Ends a run in which events beget each other while no time passes. */
const EVENTS_MAX = 2_000_000;

interface Event {
  readonly atMs: number;
  readonly order: number;
  action: (() => void) | undefined;
}

/** Virtual time, and the one source of chance. Each event runs to the end of its promises before the next begins. */
export class Scheduler {
  nowMs = 0;
  /** A hash of when each event ran. Two runs of one seed must end with the same. */
  trace = 0;
  readonly random: Random;
  private readonly events = new Heap<Event>((a, b) => a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order));
  private count = 0;

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  chance(probability: number): boolean {
    return this.random.fraction() < probability;
  }

  /** Mostly near `typicalMs`, and now and then far above it, which is what reorders things. */
  latency(typicalMs: number): number {
    return this.random.exponential(this.chance(0.02) ? 40 * typicalMs : typicalMs);
  }

  after(delayMs: number, action: () => void): Timer {
    const event: Event = { atMs: this.nowMs + delayMs, order: this.count++, action };
    this.events.push(event);
    return { cancel: () => (event.action = undefined) };
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  /** Runs events until `story` has ended, and fails if that takes longer than `limitMs`. */
  async run<Result>(story: Promise<Result>, limitMs: number): Promise<Result> {
    let hasEnded = false;
    const end = (): void => void (hasEnded = true);
    story.then(end, end);
    await drainMicrotasks();
    while (!hasEnded) {
      if (this.events.size === 0 || this.nowMs > limitMs || this.count > EVENTS_MAX)
        throw new Error('the simulation is stuck');
      const { atMs, order, action } = this.events.pop();
      if (action === undefined) continue;
      this.nowMs = atMs;
      this.trace = Math.imul(this.trace ^ order ^ Math.floor(atMs * 1000), 0x01000193);
      action();
      await drainMicrotasks();
    }
    return story;
  }
}
