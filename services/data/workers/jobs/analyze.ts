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
  const analyzer = new BatchAnalyzer(context.mapping(), documents.length, context.workspace);
  const failures = new Map<number, Failure>();
  for (const reader = new DocumentReader(documents); reader.next();) {
    try {
      const { source } = reader;
      if (source.length === 0) analyzer.skip();
      else analyzer.add(reader.id, reader.routing, source);
    } catch (error) {
      if (!(error instanceof PleiadError)) throw error;
      failures.set(reader.slot, toFailure(error));
    }
  }
  const newFields = analyzer.newFields();
  return { analyzed: analyzer.finish(), failures, newFields: newFields && stringify(newFields) };
}
