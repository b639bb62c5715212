type Step = () => void | Promise<void>;

/** Undoes a start, whole or partial, in reverse order. */
export class Teardown {
  private readonly steps: Step[] = [];
  private running: Promise<void> | undefined;

  add(step: Step): void {
    this.steps.push(step);
  }

  /** Runs once, however often it is called. A step that fails holds up no other, and the first failure is thrown. */
  run(): Promise<void> {
    return (this.running ??= this.runSteps());
  }

  private async runSteps(): Promise<void> {
    // Once the ports are closed nothing else keeps the process alive, though steps may still wait on timers or threads.
    const keepAlive = setInterval(() => {}, 60_000);
    const failures: unknown[] = [];
    for (const step of this.steps.toReversed()) {
      try {
        await step();
      } catch (error) {
        failures.push(error);
      }
    }
    clearInterval(keepAlive);
    if (failures.length > 0) throw failures[0];
  }
}
