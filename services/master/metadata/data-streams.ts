import type { ClusterState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import type { DataStream } from '#proto/v1/names.js';
import type { IndexTemplate } from '#proto/v1/templates.js';
import { selectDataStreams } from '#shared/cluster/data-streams.js';
import { withIndex } from '#shared/cluster/state.js';
import { indexTemplateFor } from '#shared/cluster/templates.js';
import { TIMESTAMP_FIELD } from '#shared/engine/mapping/timestamp.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { readSettings } from '#shared/settings/flatten.js';
import { hiddenSetting } from '#shared/settings/index-settings.js';
import { checkDestructive, removeIndices } from './delete-index.js';
import { checkNameIsFree, newIndex } from './new-index.js';
import { contentOf } from './templates/compose.js';

const BACKING_PREFIX = '.ds-';

export function createDataStream(state: ClusterState, name: string, indexUuid: string, nowMs: number): ClusterState {
  if (state.dataStreams.has(name)) {
    throw new PleiadError(400, 'resource_already_exists_exception', `data_stream [${name}] already exists`);
  }
  checkNameIsFree(state, name);
  if (name.startsWith(BACKING_PREFIX)) {
    throw illegalArgument(`data_stream [${name}] must not start with '${BACKING_PREFIX}'`);
  }
  const hidden = streamTemplate(state, name).dataStream?.hidden ?? false;
  const stream = { timestampField: TIMESTAMP_FIELD, indices: [], generation: 0, hidden };
  return withWriteIndex(state, name, stream, indexUuid, nowMs);
}

/** Gives the stream its next backing index. */
export function withWriteIndex(
  state: ClusterState,
  streamName: string,
  stream: DataStream,
  uuid: string,
  nowMs: number,
): ClusterState {
  const { name, generation } = nextBackingIndex(state, streamName, stream);
  const { settings, mappings } = contentOf(state, streamTemplate(state, streamName), name);
  const hiddenSettings = readSettings(settings).set(hiddenSetting.key, 'true');
  const index = newIndex(state, { name, uuid, settings: hiddenSettings, mappings }, nowMs);
  const grown = { ...stream, generation, indices: [...stream.indices, name] };
  return { ...withIndex(state, index), dataStreams: new Map(state.dataStreams).set(streamName, grown) };
}

/** Passes over a name that is taken, by a restored index for one. */
export function nextBackingIndex(
  state: ClusterState,
  streamName: string,
  stream: DataStream,
): { name: string; generation: number } {
  for (let generation = stream.generation + 1; ; generation++) {
    const name = `${BACKING_PREFIX}${streamName}-${String(generation).padStart(6, '0')}`;
    if (!state.indices.has(name)) return { name, generation };
  }
}

export function deleteDataStreams(state: ClusterState, selector: IndexSelector | undefined): ClusterState {
  checkDestructive(state, selector);
  const doomed = selectDataStreams(state, selector);
  const dataStreams = new Map(state.dataStreams);
  for (const { name } of doomed) dataStreams.delete(name);
  const indices = doomed.flatMap((stream) => stream.indices);
  return doomed.length === 0 ? state : removeIndices({ ...state, dataStreams }, indices);
}

function streamTemplate(state: ClusterState, name: string): IndexTemplate {
  const [templateName, template] = indexTemplateFor(state, name) ?? [];
  if (template === undefined) throw illegalArgument(`no matching index template found for data stream [${name}]`);
  if (template.dataStream !== undefined) return template;
  throw illegalArgument(
    `matching index template [${templateName}] for data stream [${name}] has no data stream template`,
  );
}
