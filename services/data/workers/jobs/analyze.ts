import type { Failure } from '#proto/v1/common.js';
import type { PackedBatch } from '#shared/engine/indexing/analyzed-batch.js';
import { BatchAnalyzer } from '#shared/engine/indexing/batch-analyzer.js';
import { PleiadError, toFailure } from '#shared/errors/error.js';
import { stringify } from '#shared/json/stringify.js';
import { DocumentReader } from '../../log/documents.js';
import type { JobContext } from '../job-context.js';

export interface Analysis {
  readonly analyzed: PackedBatch;
  /** By slot. */
  readonly failures: Map<number, Failure>;
  /** As a mapping, in JSON. */
  readonly newFields: string | undefined;
}

export function analyze(documents: Uint8Array, context: JobContext): Analysis {
  const reader = new DocumentReader(documents);
  const analyzer = new BatchAnalyzer(context.mapping(), context.workspace, reader.bytes);
  const failures = new Map<number, Failure>();
  while (reader.next()) {
    try {
      if (reader.sourceStart === reader.end) analyzer.skip();
      else analyzer.addFrom(reader);
    } catch (error) {
      if (!(error instanceof PleiadError)) throw error;
      failures.set(reader.slot, toFailure(error));
    }
  }
  const newFields = analyzer.newFields();
  return { analyzed: analyzer.finish(), failures, newFields: newFields && stringify(newFields) };
}
