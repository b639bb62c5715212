import { VersionType } from '#proto/v1/documents.js';
import {
  type PipelineDocument,
  type ProcessorReport,
  ProcessorStatus,
  type SimulatedDocument,
} from '#proto/v1/pipelines.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { renderError } from '../../dialect/failure.js';
import { decodeObject, required } from '../../http/body.js';
import type { Route } from '../../route.js';
import { parseVersionType } from '../documents/write-request.js';

export const simulatePipeline: Route = {
  endpoints: [
    'GET /_ingest/pipeline/_simulate',
    'POST /_ingest/pipeline/_simulate',
    'GET /_ingest/pipeline/:id/_simulate',
    'POST /_ingest/pipeline/:id/_simulate',
  ],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader(
      'simulate',
      decodeObject(required(restRequest.bytes()), parseExact) ?? {},
      parseError,
    );
    const id = params.string('id');
    const definition = id === undefined ? body.object('pipeline') : undefined;
    const documents = body.list('docs').map(readDocument);
    body.finish();
    const verbose = params.boolean('verbose') ?? false;
    const request = { id, pipeline: definition && { definition: stringify(definition) }, documents, verbose };
    return async (backend, call) => {
      const results = (await backend.pipelines.simulatePipeline(request, call)).documents;
      return { encoded: stringify({ docs: results.map(verbose ? renderSteps : renderOutcome) }) };
    };
  },
};

function parseError(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}

/** Whatever else it has is left, so that a hit of a search can be pasted in. */
function readDocument(json: Json): PipelineDocument {
  const reader = new ObjectReader('docs', json, parseError);
  const source = reader.object('_source');
  if (source === undefined) throw parseError('[_source] required property is missing');
  const condition = {
    version: reader.integer('_version'),
    versionType: parseVersionType(reader.string('_version_type')),
    ifSeqNo: reader.integer('_if_seq_no'),
    ifPrimaryTerm: reader.integer('_if_primary_term'),
  };
  const [index, id] = ['_index', '_id'].map((key) => reader.string(key) ?? key);
  return { destination: { index, id, routing: reader.string('_routing'), condition }, source: stringify(source) };
}

function renderOutcome({ document, failure }: SimulatedDocument): object | null {
  if (failure !== undefined) return { error: renderError(failure) };
  return document === undefined ? null : { doc: renderDocument(document) };
}

function renderSteps(result: SimulatedDocument): object | null {
  const isUnexplained = result.failure !== undefined && result.processors.length === 0;
  return isUnexplained ? renderOutcome(result) : { processor_results: result.processors.map(renderReport) };
}

function renderReport({ type, tag, description, condition, status, document, failure }: ProcessorReport): object {
  const error = failure && { error: renderError(failure) };
  return {
    processor_type: type,
    status: ProcessorStatus[status].toLowerCase(),
    description,
    tag,
    if: condition === undefined ? undefined : { condition, result: status !== ProcessorStatus.SKIPPED },
    ...(status === ProcessorStatus.ERROR_IGNORED ? { ignored_error: error } : error),
    doc: document && renderDocument(document),
  };
}

function renderDocument({ destination, source, ingest = '{}' }: PipelineDocument): object {
  const { index, id, routing, condition } = destination ?? {};
  return {
    _index: index,
    _id: id,
    _routing: routing,
    _version: condition?.version?.toString(),
    _version_type: condition?.versionType ? VersionType[condition.versionType].toLowerCase() : undefined,
    _if_seq_no: condition?.ifSeqNo?.toString(),
    _if_primary_term: condition?.ifPrimaryTerm?.toString(),
    _source: parseExact(source),
    _ingest: parseExact(ingest),
  };
}
