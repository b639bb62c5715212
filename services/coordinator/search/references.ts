// A body may name stored documents and scripts. They are put in once, so that every shard sees the same.
import { IndexSelector } from '#proto/v1/common.js';
import type { GetRequest, GetResponse } from '#proto/v1/documents.js';
import type { SearchRequest } from '#proto/v1/search.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { refuseRemoteNames } from '#shared/cluster/names/remote-names.js';
import { mayNameScripts, withStoredScripts } from '#shared/cluster/stored-scripts.js';
import type { Call } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { getDocuments } from '../read/get.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { fetchLikedDocuments, mayLikeDocuments } from './liked-documents.js';
import type { SelectedShard } from './select-shards.js';
import { lookUpTerms, mayLookUpTerms } from './terms-lookup.js';

export function mayHaveReferences(body: string): boolean {
  return mayLookUpTerms(body) || mayLikeDocuments(body) || mayNameScripts(body);
}

/** Returns the request's body, complete in itself. */
export async function resolveReferences(
  context: CoordinatorContext,
  reader: ShardReader,
  { body, indices }: Pick<SearchRequest, 'body' | 'indices'>,
  call: Call | undefined,
): Promise<string> {
  const { view } = context;
  await awaitFirstState(view);
  const get = (request: GetRequest): Promise<GetResponse> => getDocuments(context, reader, request, call);
  const searched = (): string[] => {
    refuseRemoteNames(indices, 'a [more_like_this] item without [_index]');
    return resolveIndices(view.state, IndexSelector.create(indices)).map(({ name }) => name);
  };
  let resolved = body;
  if (mayLookUpTerms(resolved)) resolved = await lookUpTerms(resolved, get);
  if (mayLikeDocuments(resolved)) resolved = await fetchLikedDocuments(resolved, searched, get);
  return mayNameScripts(resolved) ? withStoredScripts(resolved, view.state) : resolved;
}

/** An alias's filter may have references too. */
export function mayHaveFilterReferences(shards: readonly SelectedShard[]): boolean {
  return shards.some(({ filter }) => filter !== undefined && mayHaveReferences(filter));
}

export async function resolveFilterReferences<Shard extends SelectedShard>(
  context: CoordinatorContext,
  reader: ShardReader,
  shards: readonly Shard[],
  call: Call | undefined,
): Promise<Shard[]> {
  const indices = IndexSelector.create({ expressions: [...new Set(shards.map(({ shard }) => shard.index))] });
  const resolved = new Map<string | undefined, string>();
  for (const body of new Set(shards.map(({ filter }) => filter))) {
    if (body !== undefined) resolved.set(body, await resolveReferences(context, reader, { body, indices }, call));
  }
  return shards.map((shard) => ({ ...shard, filter: resolved.get(shard.filter) }));
}
