import type { SimulateRequest } from '#proto/internal/ingest.js';
import {
  WriteDestination,
  type PipelineDocument,
  type SimulatedDocument,
  type SimulatePipelineResponse,
} from '#proto/v1/pipelines.js';
import { illegalArgument } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { Catalog } from '../pipeline/catalog.js';
import { IngestDocument, parseSource } from '../pipeline/document.js';
import { Pipeline } from '../pipeline/pipeline.js';
import { causeOf } from '../pipeline/step.js';
import { Trace } from '../pipeline/trace.js';
import { MissingPipeline } from '../processors/flow/pipeline.js';
import { progress } from './progress.js';

export function simulate(request: SimulateRequest, catalog: Catalog): SimulatePipelineResponse {
  const pipeline = new Pipeline(request.id, request.definition, catalog);
  const trace = new Trace();
  const timestamp = new Date().toISOString();

  function simulateOne(
    { source, destination = WriteDestination.create() }: PipelineDocument,
    place: number,
  ): SimulatedDocument {
    try {
      progress.startDocument(place);
      const document = new IngestDocument(parseSource(source), destination, timestamp);
      if (request.verbose) document.trace = trace;
      pipeline.run(document);
      const shown = document.isDropped ? undefined : trace.snapshot(document);
      return { document: shown, failure: undefined, processors: trace.take() };
    } catch (error) {
      const cause = causeOf(error);
      // As in Elasticsearch, a verbose run takes this for a fault of the request.
      if (request.verbose && cause instanceof MissingPipeline) throw illegalArgument(cause.message);
      return { document: undefined, failure: toFailure(cause), processors: trace.take() };
    }
  }

  try {
    return { documents: request.documents.map(simulateOne) };
  } finally {
    // What a simulation did counts for no pipeline.
    catalog.takeStats();
  }
}
