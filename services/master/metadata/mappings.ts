import type { ExtendMappingRequest } from '#proto/internal/shard_state.js';
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { PutMappingRequest } from '#proto/v1/indices.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { writeIndexOf } from '#shared/cluster/names/index-groups.js';
import { resolveNames } from '#shared/cluster/names/index-names.js';
import { withType } from '#shared/cluster/mapping-types.js';
import { indexSettings, withIndex, withIndices } from '#shared/cluster/state.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import { mergeMappings } from '#shared/engine/mapping/merge.js';
import { indexSortOf, isSorted } from '#shared/engine/merge/index-sort.js';
import { illegalArgument, indexNotFound, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { layoutSettings } from '#shared/settings/index-settings.js';
import type { Settings } from '#shared/settings/setting.js';

export function initialMapping(index: string, json: string, settings: Settings): string {
  const given = json === '' ? {} : readMappingJson(json);
  if (Object.hasOwn(given, '_doc'))
    throw illegalArgument('The mapping definition cannot be nested under a type [_doc]');
  checkSyntax(given, settings);
  const mapping = mergeMappings({}, given, settings, 'put');
  const requiresRouting = isObject(mapping._routing) && mapping._routing.required === true;
  if (settings.get(layoutSettings.routingPartitionSize) > 1 && Object.keys(given).length > 0 && !requiresRouting) {
    throw illegalArgument(`mapping type [_doc] must have routing required for partitioned index [${index}]`);
  }
  checkSort(mapping, settings);
  return stringify(mapping);
}

/** Changes every selected index, or none. */
export function putMapping(state: ClusterState, request: PutMappingRequest): ClusterState {
  if (request.mapping === '') throw validationFailed('mapping source is empty');
  const update = readMappingJson(request.mapping);
  const defaults = { allowNoIndices: false, expandWildcards: ['open', 'closed'] };
  const selected = [...resolveNames(state, request.indices, defaults)].filter(
    ([index, names]) => !request.writeIndexOnly || names.some((name) => writeIndexOf(state, name) === index),
  );
  const indices = selected.map(([index]) => {
    checkBlocks(state, index, 'metadata_write');
    return merge(withType(index, request.type), update, 'put');
  });
  return withIndices(state, indices);
}

export function extendMapping(state: ClusterState, request: ExtendMappingRequest): ClusterState {
  const index = state.indices.get(request.index);
  if (index === undefined || index.uuid !== request.indexUuid) throw indexNotFound(request.index);
  checkBlocks(state, index, 'metadata_write');
  return withIndex(state, merge(index, readMappingJson(request.mapping), 'dynamic'));
}

function merge(index: IndexState, update: JsonObject, reason: 'put' | 'dynamic'): IndexState {
  const merged = mergeMappings(readMappingJson(index.mapping), update, indexSettings(index), reason);
  checkSort(merged, indexSettings(index));
  const mapping = stringify(merged);
  return mapping === index.mapping ? index : { ...index, mapping, mappingVersion: index.mappingVersion + 1 };
}

function checkSort(mapping: JsonObject, settings: Settings): void {
  if (isSorted(settings)) indexSortOf(compileMapping(mapping, settings));
}

/** Whatever makes a new index's mapping unreadable, clients expect it as the cause of a `mapper_parsing_exception`. */
function checkSyntax(mapping: JsonObject, settings: Settings): void {
  try {
    compileMapping(mapping, settings);
  } catch (cause) {
    if (!(cause instanceof PleiadError)) throw cause;
    throw new PleiadError(400, 'mapper_parsing_exception', `Failed to parse mapping [_doc]: ${cause.message}`, {
      cause,
    });
  }
}

export function readMappingJson(json: string): JsonObject {
  const mapping = parseJson(json);
  if (!isObject(mapping)) throw new PleiadError(400, 'mapper_parsing_exception', 'a mapping must be an object');
  return mapping;
}
