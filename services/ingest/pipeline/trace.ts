import { type PipelineDocument, ProcessorReport, ProcessorStatus } from '#proto/v1/pipelines.js';
import { illegalArgument } from '#shared/errors/common.js';
import { type PleiadError, toFailure } from '#shared/errors/error.js';
import { stringify } from '#shared/json/stringify.js';
import { PipelineCycle } from '../processors/flow/pipeline.js';
import type { IngestDocument } from './document.js';
import type { StepDefinition } from './step.js';

const CHARS_MAX = 100 << 20;
const CHARS_PER_REPORT = 200;

/** What a simulation shows of its documents. */
export class Trace {
  private readonly reports: ProcessorReport[] = [];
  private chars = 0;

  /** A processor is reported before those that it runs. */
  open({ type, tag, description, condition }: StepDefinition): ProcessorReport {
    this.spend(CHARS_PER_REPORT);
    const status = ProcessorStatus.SUCCESS;
    const report = ProcessorReport.create({ type, tag, description, condition: condition?.source, status });
    this.reports.push(report);
    return report;
  }

  succeed(report: ProcessorReport, document: IngestDocument): void {
    // The processors of an inner pipeline speak for it.
    if (report.type === 'pipeline') return;
    if (document.isDropped) report.status = ProcessorStatus.DROPPED;
    else report.document = this.snapshot(document);
  }

  fail(report: ProcessorReport, error: PleiadError, isIgnored: boolean, document: IngestDocument): void {
    // A cycle is the fault of the processor that leads into it.
    if (error instanceof PipelineCycle) this.reports.length = this.reports.lastIndexOf(report) + 1;
    if (report !== this.reports.at(-1)) return;
    report.status = isIgnored ? ProcessorStatus.ERROR_IGNORED : ProcessorStatus.ERROR;
    report.failure = toFailure(error);
    if (isIgnored) report.document = this.snapshot(document);
  }

  snapshot(document: IngestDocument): PipelineDocument {
    const [source, ingest] = [stringify(document.source), stringify(document.ingest)];
    this.spend(source.length + ingest.length);
    return { destination: document.destination(), source, ingest };
  }

  /** The reports since the last call. */
  take(): ProcessorReport[] {
    return this.reports.splice(0);
  }

  private spend(chars: number): void {
    this.chars += chars;
    if (this.chars > CHARS_MAX) throw illegalArgument(`a simulation shows at most [${CHARS_MAX >> 20}mb]`);
  }
}
