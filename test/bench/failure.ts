/** A failure whose message says all there is to say, so that it is printed without a stack. */
export class BenchFailure extends Error {}

export function reportFailure(error: unknown): void {
  console.error(error instanceof BenchFailure ? error.message : error);
  process.exitCode = 1;
}
