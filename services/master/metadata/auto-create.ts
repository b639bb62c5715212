import type { ClusterState } from '#proto/internal/state.js';
import { CreateIndexRequest } from '#proto/v1/indices.js';
import { isNameTaken } from '#shared/cluster/names/index-groups.js';
import { indexTemplateFor } from '#shared/cluster/templates.js';
import { createIndex } from './create-index.js';
import { createDataStream } from './data-streams.js';

/** Makes what a write to `name` needs. */
export function autoCreate(state: ClusterState, name: string, uuid: string, nowMs: number): ClusterState {
  if (isNameTaken(state, name)) return state;
  const [, template] = indexTemplateFor(state, name) ?? [];
  if (template?.dataStream !== undefined) return createDataStream(state, name, uuid, nowMs);
  return createIndex(state, CreateIndexRequest.create({ index: name }), uuid, nowMs);
}
