import type { ShardGetRequest } from '#proto/internal/data.js';
import type { ShardId } from '#proto/internal/state.js';
import type { Document, GetItem, TermVectorOptions } from '#proto/v1/documents.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { selectSource, storedFieldsMatching } from '#shared/engine/fetch/stored-parts.js';
import { toFailure } from '#shared/errors/error.js';
import { stringify } from '#shared/json/stringify.js';
import type { LocalShard } from '../shard/local-shard.js';
import type { VersionedDocument } from '../workers/jobs/lookups.js';
import { versionConflict } from '../write/decide.js';

const WHOLE_SOURCE = { disabled: false, includes: [], excludes: [] };

export async function getDocuments(
  shard: LocalShard,
  { items, realtime, refresh }: ShardGetRequest,
): Promise<Document[]> {
  const { runtime, activity } = shard.context;
  const startMs = runtime.clock.elapsed();
  const engine = shard.activeEngine();
  // A replica acknowledges a write when it has logged it, and applies it after.
  await (refresh ? engine.refresh() : engine.index.applied.reach(engine.log.maxSeqNo));
  const found = await engine.index.documents(
    items.map(({ id }) => id),
    realtime,
  );
  const eachMs = (runtime.clock.elapsed() - startMs) / items.length;
  for (const document of found) activity.meters[document === undefined ? 'getsMissing' : 'getsFound'].add(1, eachMs);
  const documents = items.map((item, i) => present(shard.id, item, found[i]));
  for (const [i, { termVectors }] of items.entries()) {
    if (termVectors !== undefined) documents[i] = await withTermVectors(shard, documents[i], found[i], termVectors);
  }
  return documents;
}

async function withTermVectors(
  shard: LocalShard,
  document: Document,
  stored: VersionedDocument | undefined,
  options: TermVectorOptions,
): Promise<Document> {
  const subject = options.document === undefined ? stored : { source: options.document, fields: undefined, version: 0 };
  if (subject === undefined || document.failure !== undefined) return document;
  const { segments } = shard.activeEngine();
  const { source, fields: storedFields, version } = subject;
  const input = { index: shard.id.index, nowMs: shard.context.runtime.clock.now(), source, storedFields, options };
  const termVectors = await segments.run('termVectors', input, segments.acquire(), { schema: shard.context.schema() });
  return { ...document, found: true, version, termVectors };
}

function present(shard: ShardId, item: GetItem, found: VersionedDocument | undefined): Document {
  const missing = {
    index: shard.index,
    id: item.id,
    failure: undefined,
    found: false,
    version: 0,
    seqNo: 0,
    primaryTerm: 0,
  };
  if (found === undefined) return missing;
  const { version, seqNo, primaryTerm, routing } = found;
  if (item.version !== undefined && item.version !== version) {
    const problem = `current version [${version}] is different than the one provided [${item.version}]`;
    return { ...missing, failure: toFailure(versionConflict(shard, item.id, problem)) };
  }
  const stored = { ...found, source: asBuffer(found.source) };
  const isImplied = item.storedFields.length === 0 || item.storedFields.includes('_source');
  const filter = item.source ?? (isImplied ? WHOLE_SOURCE : undefined);
  const fields = storedFieldsMatching(stored, item.storedFields);
  const source = filter === undefined || filter.disabled ? undefined : selectSource(stored, filter);
  return {
    ...missing,
    found: true,
    version,
    seqNo,
    primaryTerm,
    routing,
    source,
    fields: fields && stringify(fields),
  };
}
