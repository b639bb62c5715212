// An update becomes a plain write of the whole document, which is all that the log and the replicas ever see.
import { ItemOutcome } from '#proto/internal/data.js';
import { Action, type WriteItem, WriteResult } from '#proto/v1/documents.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { rejected } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { filterSource } from '#shared/json/path-filter.js';
import type { ShardContext } from '../shard/shard-context.js';
import type { VersionedDocument } from '../workers/jobs/lookups.js';
import type { Patch, Patched } from '../workers/jobs/update.js';
import { conflictOf, documentError, versionConflict } from './decide.js';

const NO_SOURCE = Buffer.alloc(0);
/** A run's documents are all read before their size is known. */
const RUN_UPDATES_MAX = 256;
/** The numbers that Elasticsearch gives a document which a script chose not to create. */
const NEVER_WRITTEN = { result: WriteResult.NOOP, version: -1, seqNo: -2, primaryTerm: 0 };

/** An item with the document that it writes; or with no source and its outcome, if it is not to be written. */
export interface ResolvedItem extends WriteItem {
  readonly outcome?: ItemOutcome;
}

/** Splits a request so that no update shares a run with an earlier write to its document, whose fate it must know. */
export function splitIntoRuns(items: readonly WriteItem[]): WriteItem[][] {
  const runs: WriteItem[][] = [[]];
  const seen = new Set<string | undefined>();
  let updateCount = 0;
  for (const item of items) {
    const isUpdate = item.action === Action.UPDATE;
    if (isUpdate && (seen.has(item.id) || updateCount === RUN_UPDATES_MAX)) {
      runs.push([]);
      seen.clear();
      updateCount = 0;
    }
    if (isUpdate) updateCount++;
    runs[runs.length - 1].push(item);
    seen.add(item.id);
  }
  return runs;
}

/** For an update that its request has no room for. */
export function postponed(item: WriteItem, bytesMax: number): ResolvedItem {
  const reason = `the request has written [${bytesMax}] bytes of whole documents to this shard: send this update again`;
  return settled(item, { failure: toFailure(rejected(reason)) });
}

/** `found` has the current document of each update that has one. Items that have an outcome are left as they are. */
export async function resolveUpdates(
  shard: ShardContext,
  items: readonly ResolvedItem[],
  found: ReadonlyMap<WriteItem, VersionedDocument>,
): Promise<ResolvedItem[]> {
  const patches = new Map<WriteItem, Patch>();
  for (const item of items) {
    const patch = isUnresolved(item) ? patchOf(shard, item, found.get(item)) : undefined;
    if (patch !== undefined) patches.set(item, patch);
  }
  const results = patches.size === 0 ? [] : await shard.workers.run('update', [...patches.values()], {});
  const patched = new Map([...patches.keys()].map((item, i) => [item, results[i]]));
  return items.map((item) => {
    if (!isUnresolved(item)) return item;
    const current = found.get(item);
    return current === undefined
      ? upsert(shard, item, patched.get(item))
      : change(shard, item, current, patched.get(item) as Patched);
  });
}

function isUnresolved({ action, outcome }: ResolvedItem): boolean {
  return action === Action.UPDATE && outcome === undefined;
}

/** Undefined if there is nothing to change: the document is missing, and no script is to run on the upsert. */
function patchOf(shard: ShardContext, item: WriteItem, current: VersionedDocument | undefined): Patch | undefined {
  const { script, scriptedUpsert, upsert } = item.update ?? {};
  if (script === undefined) return current && { source: current.source, changes: new Uint8Array(item.source) };
  const source = current?.source ?? (scriptedUpsert && upsert !== undefined ? new Uint8Array(upsert) : undefined);
  const changes = {
    script,
    index: shard.id.index,
    id: item.id ?? '',
    routing: item.routing ?? current?.routing,
    version: current?.version,
    nowMs: Math.floor(shard.runtime.clock.now()),
  };
  return source && { source, changes };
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

function upsert(shard: ShardContext, item: WriteItem, patched: Patched | undefined): ResolvedItem {
  if (patched?.op === 'fail') return settled(item, { failure: patched.failure });
  if (patched?.op === 'index') return { ...item, source: asBuffer(patched.source) };
  if (patched !== undefined) return settled(item, NEVER_WRITTEN);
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
  if (patched.op === 'fail') return settled(item, { failure: patched.failure });
  if (patched.op === 'delete') return { ...item, action: Action.DELETE, source: NO_SOURCE, update: undefined };
  if (patched.op === 'index' && (patched.isChanged || item.update?.detectNoop === false)) {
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
