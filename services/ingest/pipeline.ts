import type { IngestResult } from '#proto/internal/ingest.js';
import type { WriteItem } from '#proto/v1/documents.js';
import { illegalArgument } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';

/** Gives the item to write in place of `item`, or throws to fail it. */
export type Pipeline = (item: WriteItem) => WriteItem;

export function runPipeline(pipelines: ReadonlyMap<string, Pipeline>, item: WriteItem): IngestResult {
  if (item.pipeline === undefined || item.pipeline === '_none') return { item, failure: undefined };
  try {
    const pipeline = pipelines.get(item.pipeline);
    if (pipeline === undefined) throw illegalArgument(`pipeline with id [${item.pipeline}] does not exist`);
    return { item: pipeline(item), failure: undefined };
  } catch (error) {
    return { item: undefined, failure: toFailure(error) };
  }
}
