// An update becomes a plain write of the whole document, which is all that the log and the replicas ever see.
import { ItemOutcome } from '#proto/internal/data.js';
import { Action, type WriteItem, WriteResult } from '#proto/v1/documents.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { toFailure } from '#shared/errors/error.js';
import { filterSource } from '#shared/json/path-filter.js';
import type { ShardContext } from '../shard/shard-context.js';
import type { VersionedDocument } from '../workers/jobs/lookups.js';
import type { Patched } from '../workers/jobs/update.js';
import { conflictOf, documentError, versionConflict } from './decide.js';

const NO_SOURCE = Buffer.alloc(0);

/** An item with the document that it writes; or with no source and its outcome, if it is not to be written. */
export interface ResolvedItem extends WriteItem {
  readonly outcome?: ItemOutcome;
}

/** Splits a request so that no update shares a run with an earlier write to its document, whose fate it must know. */
export function splitIntoRuns(items: readonly WriteItem[]): WriteItem[][] {
  const runs: WriteItem[][] = [[]];
  const seen = new Set<string | undefined>();
  for (const item of items) {
    if (item.action === Action.UPDATE && seen.has(item.id)) {
      runs.push([]);
      seen.clear();
    }
    runs[runs.length - 1].push(item);
    seen.add(item.id);
  }
  return runs;
}

/** `found` has the current document of each update that has one. */
export async function resolveUpdates(
  shard: ShardContext,
  items: readonly WriteItem[],
  found: ReadonlyMap<WriteItem, VersionedDocument>,
): Promise<ResolvedItem[]> {
  const patches = [...found].map(([item, { source }]) => ({ source, changes: new Uint8Array(item.source) }));
  const results = patches.length === 0 ? [] : await shard.workers.run('update', patches, {});
  const patched = new Map([...found.keys()].map((item, i) => [item, results[i]]));
  return items.map((item) => {
    if (item.action !== Action.UPDATE) return item;
    const current = found.get(item);
    return current === undefined ? upsert(shard, item) : change(shard, item, current, patched.get(item) as Patched);
  });
}

/** The part of the written document that an update asked to have back. */
export function returnedSource({ update }: WriteItem, source: Uint8Array): Buffer | undefined {
  const filter = update?.returnSource;
  return filter === undefined || filter.disabled
    ? undefined
    : filterSource(asBuffer(source), filter.includes, filter.excludes);
}

function settled(item: WriteItem, outcome: Partial<ItemOutcome>): ResolvedItem {
  return { ...item, source: NO_SOURCE, outcome: { ...ItemOutcome.create(), ...outcome } };
}

function upsert(shard: ShardContext, item: WriteItem): ResolvedItem {
  const source = item.update?.docAsUpsert ? item.source : item.update?.upsert;
  if (source !== undefined) return { ...item, source };
  const missing = documentError(shard.id, 404, 'document_missing_exception', `[_doc][${item.id}]: document missing`);
  return settled(item, { failure: toFailure(missing) });
}

function change(shard: ShardContext, item: WriteItem, current: VersionedDocument, patched: Patched): ResolvedItem {
  const { version, seqNo, primaryTerm } = current;
  const conflict = conflictOf(item, { version, seqNo, primaryTerm, isDeleted: false });
  if (conflict !== undefined)
    return settled(item, { failure: toFailure(versionConflict(shard.id, item.id, conflict)) });
  if (current.source.length === 0) {
    const reason = `[_doc][${item.id}]: document source missing`;
    return settled(item, {
      failure: toFailure(documentError(shard.id, 400, 'document_source_missing_exception', reason)),
    });
  }
  if ('failure' in patched) return settled(item, patched);
  if (patched.isChanged || item.update?.detectNoop === false) {
    return { ...item, routing: item.routing ?? current.routing, source: asBuffer(patched.source) };
  }
  return settled(item, {
    result: WriteResult.NOOP,
    version,
    seqNo,
    primaryTerm,
    source: returnedSource(item, current.source),
  });
}
