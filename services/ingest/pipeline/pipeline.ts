import { IngestCounts, type PipelineStats } from '#proto/v1/nodes.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import type { Catalog } from './catalog.js';
import type { IngestDocument } from './document.js';
import { Options } from './options.js';
import { readSteps } from './read-steps.js';
import { recover, type Step } from './step.js';
import { readInteger } from './values.js';

export class Pipeline {
  private readonly steps: readonly Step[];
  private readonly onFailure: readonly Step[] | undefined;
  private counts = IngestCounts.create();

  /** Throws if the definition, which is JSON, is at fault. */
  constructor(
    readonly id: string,
    definition: string,
    catalog: Catalog,
  ) {
    const body = parseExact(definition);
    if (!isObject(body)) throw new PleiadError(400, 'parse_exception', `pipeline [${id}] must be an object`);
    const options = new Options(body);
    checkAnnotations(options);
    this.steps = readSteps(options.list('processors') ?? options.missing('processors'), catalog);
    const handlers = options.list('on_failure');
    if (handlers?.length === 0) {
      throw new PleiadError(400, 'parse_exception', `pipeline [${id}] cannot have an empty on_failure option defined`);
    }
    this.onFailure = handlers && readSteps(handlers, catalog);
    options.finish(`pipeline [${id}]`);
  }

  run(document: IngestDocument): void {
    const { counts } = this;
    const startMs = performance.now();
    counts.count++;
    document.pipelines.push(this.id);
    try {
      this.runSteps(document, startMs);
    } catch (failure) {
      counts.failed++;
      throw failure;
    } finally {
      document.pipelines.pop();
      counts.timeMs += performance.now() - startMs;
    }
  }

  /** What has been measured since the last call. Undefined if the pipeline has not run. */
  takeStats(): PipelineStats | undefined {
    if (this.counts.count === 0) return undefined;
    const stats = { counts: this.counts, processors: this.steps.map((step) => step.counts) };
    this.counts = IngestCounts.create();
    for (const step of this.steps) step.counts = IngestCounts.create();
    return stats;
  }

  private runSteps(document: IngestDocument, startMs: number): void {
    let lastMs = startMs;
    try {
      for (const step of this.steps) {
        step.run(document);
        const nowMs = performance.now();
        step.counts.timeMs += nowMs - lastMs;
        lastMs = nowMs;
        if (document.isDropped) return;
      }
    } catch (failure) {
      recover(failure, this.onFailure, document);
    }
  }
}

/** These are kept for the pipeline's readers, and change nothing of what it does. */
function checkAnnotations(options: Options): void {
  options.string('description');
  options.object('_meta');
  options.boolean('deprecated');
  const version = options.string('version') ?? '0';
  if (readInteger(version, 32) === undefined)
    throw options.error('version', `property cannot be converted to an int [${version}]`);
}
