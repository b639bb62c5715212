import { IngestCounts } from '#proto/v1/nodes.js';
import { ProcessorStatus } from '#proto/v1/pipelines.js';
import { asPleiadError, type PleiadError } from '#shared/errors/error.js';
import type { IngestDocument } from './document.js';
import type { Processor } from './processor.js';
import type { Condition } from './scripts.js';

/** A processor, with the options that any may have. */
export interface StepDefinition {
  readonly type: string;
  readonly tag: string | undefined;
  readonly description: string | undefined;
  readonly condition: Condition | undefined;
  readonly processor: Processor;
  readonly ignoresFailure: boolean;
  readonly onFailure: readonly Step[] | undefined;
}

/** A processor's error on its way to a handler. It is no `Error`, and so costs no second stack trace. */
class StepFailure {
  constructor(
    readonly error: PleiadError,
    readonly step: StepDefinition,
    readonly pipeline: string | undefined,
  ) {}
}

export class Step {
  counts = IngestCounts.create();

  constructor(private readonly definition: StepDefinition) {}

  run(document: IngestDocument): void {
    const { definition } = this;
    if (definition.condition !== undefined && !this.holds(definition.condition, document)) return;
    this.counts.count++;
    const report = document.trace?.open(definition);
    try {
      definition.processor(document);
      if (report !== undefined) document.trace?.succeed(report, document);
    } catch (error) {
      this.counts.failed++;
      const failure = this.failureOf(error, document);
      if (report !== undefined) document.trace?.fail(report, failure.error, definition.ignoresFailure, document);
      if (!definition.ignoresFailure) recover(failure, definition.onFailure, document);
    }
  }

  /** A condition that fails is beyond the reach of its own processor's `on_failure`. */
  private holds(condition: Condition, document: IngestDocument): boolean {
    const { trace } = document;
    try {
      if (condition.holds(document)) return true;
      if (trace !== undefined) trace.open(this.definition).status = ProcessorStatus.SKIPPED;
      return false;
    } catch (error) {
      const failure = this.failureOf(error, document);
      trace?.fail(trace.open(this.definition), failure.error, false, document);
      throw failure;
    }
  }

  private failureOf(error: unknown, { pipelines }: IngestDocument): StepFailure {
    return error instanceof StepFailure
      ? error
      : new StepFailure(asPleiadError(error), this.definition, pipelines.at(-1));
  }
}

const FAILURE_KEYS = [
  'on_failure_message',
  'on_failure_processor_type',
  'on_failure_processor_tag',
  'on_failure_pipeline',
];

/** Runs the handlers, which find the failure described in `_ingest`. If there are none, it is thrown on. */
export function recover(failure: unknown, handlers: readonly Step[] | undefined, document: IngestDocument): void {
  if (handlers === undefined || !(failure instanceof StepFailure)) throw failure;
  const { ingest } = document;
  const outer = FAILURE_KEYS.map((key) => ingest[key]);
  const described = [failure.error.message, failure.step.type, failure.step.tag ?? null, failure.pipeline];
  FAILURE_KEYS.forEach((key, place) => (ingest[key] = described[place]));
  try {
    for (const handler of handlers) if (!document.isDropped) handler.run(document);
  } finally {
    FAILURE_KEYS.forEach((key, place) => (ingest[key] = outer[place]));
  }
}

/** The error behind whatever a pipeline has thrown. */
export function causeOf(thrown: unknown): PleiadError {
  return thrown instanceof StepFailure ? thrown.error : asPleiadError(thrown);
}
