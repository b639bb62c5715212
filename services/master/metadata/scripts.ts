import type { ClusterState } from '#proto/internal/state.js';
import type { PutScriptRequest } from '#proto/v1/scripts.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { withinDefinitionLimit } from './stored-definitions.js';

const ID_CHARS_MAX = 512;
const SOURCE_BYTES_MAX = 65_535;

export function putScript(state: ClusterState, { id, script }: PutScriptRequest): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  if (id === '' || script === undefined) throw validationFailed('must specify id and code for stored script');
  if (id.includes('#')) throw validationFailed("id cannot contain '#' for stored script");
  if (id.length > ID_CHARS_MAX)
    throw validationFailed(`the id of a stored script has at most ${ID_CHARS_MAX} characters`);
  const bytes = Buffer.byteLength(script.source);
  if (bytes > SOURCE_BYTES_MAX) {
    throw illegalArgument(
      `exceeded max allowed stored script size in bytes [${SOURCE_BYTES_MAX}] with size [${bytes}] for script [${id}]`,
    );
  }
  return withinDefinitionLimit({ ...state, scripts: new Map(state.scripts).set(id, script) });
}

export function deleteScript(state: ClusterState, id: string): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const scripts = new Map(state.scripts);
  if (scripts.delete(id)) return { ...state, scripts };
  throw new PleiadError(
    404,
    'resource_not_found_exception',
    `stored script [${id}] does not exist and cannot be deleted`,
  );
}
