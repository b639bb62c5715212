import type { TermVectorOptions } from '#proto/v1/documents.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { termVectors as describeTerms } from '#shared/engine/term-vectors/term-vectors.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import type { JobContext } from '../job-context.js';

interface TermVectorsInput {
  readonly index: string;
  readonly nowMs: number;
  readonly source: Uint8Array;
  readonly storedFields: string | undefined;
  readonly options: TermVectorOptions;
}

export function termVectors(
  { index, nowMs, source, storedFields, options }: TermVectorsInput,
  job: JobContext,
): string {
  const { leaves, workspace } = job;
  const mapping = job.mapping();
  const shard = {
    index,
    nowMs,
    mapping,
    settings: mapping.settings,
    leaves,
    workspace,
    checkpoint: () => job.checkpoint(),
  };
  const parsed = parseExact(asBuffer(source).toString() || '{}') as JsonObject;
  return describeTerms(shard, { source: parsed, storedFields }, options);
}

/** The bytes of each completion field's dictionaries. */
export function completionSizes(_: undefined, job: JobContext): Map<string, number> {
  const fields = job
    .mapping()
    .fieldsMatching('*')
    .filter(({ type }) => type === 'completion');
  const sizeOf = (field: string): number =>
    job.leaves.reduce((sum, { segment }) => sum + (segment.terms(field)?.dictionaryBytes ?? 0), 0);
  return new Map(fields.map(({ name }) => [name, sizeOf(name)]));
}
