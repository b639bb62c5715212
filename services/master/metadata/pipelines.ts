import type { ClusterState } from '#proto/internal/state.js';
import type { PutPipelineRequest } from '#proto/v1/pipelines.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { NO_PIPELINE } from '#shared/settings/index-settings.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { withinDefinitionLimit } from './stored-definitions.js';

const ID_CHARS_MAX = 512;

/** An ingest node has checked the definition. */
export function putPipeline(state: ClusterState, { id, pipeline }: PutPipelineRequest): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  if (id === '' || pipeline === undefined) throw validationFailed('a pipeline needs an id and a definition');
  if (id.length > ID_CHARS_MAX) throw validationFailed(`the id of a pipeline has at most ${ID_CHARS_MAX} characters`);
  if (id === NO_PIPELINE) throw validationFailed(`the id [${id}] stands for no pipeline`);
  if (state.pipelines.get(id)?.definition === pipeline.definition) return state;
  return withinDefinitionLimit({ ...state, pipelines: new Map(state.pipelines).set(id, pipeline) });
}

export function deletePipeline(state: ClusterState, pattern: string): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const matches = wildcardMatcher(pattern);
  const pipelines = new Map([...state.pipelines].filter(([id]) => !matches(id)));
  if (pipelines.size < state.pipelines.size) return { ...state, pipelines };
  if (pattern === '*') return state;
  throw new PleiadError(404, 'resource_not_found_exception', `pipeline [${pattern}] is missing`);
}
