import { Thrown } from './errors.js';

const ITERATIONS_MAX = 1_000_000;
/** A step is about one operator, or one element that a library method visits. */
const STEPS_MAX = 50_000_000;
const ALLOCATED_BYTES_MAX = 64 << 20;
const CALL_DEPTH_MAX = 250;
export const CHECKPOINT_STEPS = 20_000;
const BYTES_PER_ELEMENT = 32;

/** What one run of a script has used. A limit throws a `PainlessError`, which no script can catch. */
class Meter {
  /** The offset in the source of the operation under way. */
  at = 0;
  private iterations = 0;
  private steps = 0;
  private bytes = 0;
  private depth = 0;
  /** It carries over from run to run, so that many short runs reach a checkpoint too. */
  private stepsToCheckpoint = CHECKPOINT_STEPS;
  private checkpoint: (() => void) | undefined;

  /** By the latest run. */
  get allocatedBytes(): number {
    return this.bytes;
  }

  start(checkpoint: (() => void) | undefined): void {
    this.at = this.iterations = this.steps = this.bytes = this.depth = 0;
    this.checkpoint = checkpoint;
  }

  stop(): void {
    this.checkpoint = undefined;
  }

  step(count: number): void {
    this.steps += count;
    if (this.steps > STEPS_MAX) throw exceeded(`The script took more than [${STEPS_MAX}] steps.`);
    this.stepsToCheckpoint -= count;
    if (this.stepsToCheckpoint > 0) return;
    this.stepsToCheckpoint = CHECKPOINT_STEPS;
    this.checkpoint?.();
  }

  iterate(steps: number): void {
    if (++this.iterations > ITERATIONS_MAX) {
      throw exceeded('The maximum number of statements that can be executed in a loop has been reached.');
    }
    this.step(steps);
  }

  /** Called before the memory is taken. Nothing is given back during a run. */
  allocate(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > ALLOCATED_BYTES_MAX)
      throw exceeded(`The script allocated more than [${ALLOCATED_BYTES_MAX >> 20}mb].`);
    this.step(bytes >>> 4);
  }

  allocateElements(count: number): void {
    this.allocate(count * BYTES_PER_ELEMENT);
  }

  /** Runs a function, a lambda, or a level of a walk through nested values. */
  nested<Argument, Result>(work: (argument: Argument) => Result, argument: Argument): Result {
    if (this.depth >= CALL_DEPTH_MAX)
      throw new Thrown('StackOverflowError', `Calls are nested deeper than [${CALL_DEPTH_MAX}].`);
    this.depth++;
    try {
      return work(argument);
    } finally {
      this.depth--;
    }
  }
}

function exceeded(message: string): Thrown {
  return new Thrown('PainlessError', message);
}

/** A thread runs one script at a time, and to its end, so one meter serves them all. */
export const meter = new Meter();
