import type { ClusterState } from '#proto/internal/state.js';
import type { CreateIndexRequest } from '#proto/v1/indices.js';
import { indexSettings, withIndex } from '#shared/cluster/state.js';
import { parseActiveShards } from '#shared/settings/index-settings.js';
import { withAlias } from './aliases.js';
import { checkWaitForActiveShards, readIndexSettings } from './index-settings.js';
import { newIndex } from './new-index.js';

export function createIndex(
  state: ClusterState,
  request: CreateIndexRequest,
  uuid: string,
  nowMs: number,
): ClusterState {
  const { index: name, mappings, aliases } = request;
  const index = newIndex(state, { name, uuid, settings: readIndexSettings(request.settings), mappings }, nowMs);
  checkWaitForActiveShards(indexSettings(index), parseActiveShards(request.waitForActiveShards ?? '0'));
  return [...aliases].reduce(
    (next, [aliasName, alias]) => withAlias(next, index.name, aliasName, alias),
    withIndex(state, index),
  );
}
