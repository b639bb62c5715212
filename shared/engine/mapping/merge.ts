import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import type { Settings } from '#shared/settings/setting.js';
import { mergeObjects, type MergeReason } from './definition/merge-nodes.js';
import { readMapping } from './definition/read-mapping.js';
import { mappingToJson } from './definition/to-json.js';
import { checkFieldCount, checkPath } from './limits.js';
import { checkRelations } from './relations.js';
import { checkTimestampField } from './timestamp.js';
import { descendants, type MappingTree, type ObjectNode } from './tree.js';
import { checkAlias } from './types/alias.js';

/**
 * The mapping after an update, in the form that `GET _mapping` shows. A new index's is an update of `{}`.
 *
 * A `put` that contradicts the current mapping throws. In a `dynamic` update a field that exists by now stays as it
 * is: another shard has mapped it first, and the documents behind the update must be parsed again.
 */
export function mergeMappings(
  current: JsonObject,
  update: JsonObject,
  settings: Settings,
  reason: MergeReason,
): JsonObject {
  if (Object.hasOwn(update, '_doc')) throw illegalArgument('Types cannot be provided in put mapping requests');
  const before = readMapping(current, settings);
  const change = readMapping(update, settings);
  if (Object.keys(current).length > 0) checkFixedOptions(before, change);

  const given = Object.fromEntries(Object.entries(change).filter(([, option]) => option !== undefined));
  const merged: MappingTree = { ...before, ...given, root: mergeObjects(before.root, change.root, reason) };
  checkNodes(merged.root, settings);
  if (merged.timestampRequired) checkTimestampField(merged.root);
  checkRelations(before.root, merged.root, settings);
  return mappingToJson(merged);
}

/** These decide how documents were stored. */
function checkFixedOptions(before: MappingTree, change: MappingTree): void {
  const check = (name: string, from: unknown, to: unknown): void => {
    if (to === undefined || stringify(from) === stringify(to)) return;
    throw illegalArgument(`Cannot update parameter [${name}] from [${stringify(from)}] to [${stringify(to)}]`);
  };
  check('enabled', before.root.enabled ?? true, change.root.enabled);
  check('_routing.required', before.routingRequired ?? false, change.routingRequired);
  check('_data_stream_timestamp.enabled', before.timestampRequired ?? false, change.timestampRequired);
  check('_source.enabled', before.source?.enabled ?? true, change.source?.enabled);
  check('_source.includes', before.source?.includes ?? [], change.source?.includes);
  check('_source.excludes', before.source?.excludes ?? [], change.source?.excludes);
}

function checkNodes(root: ObjectNode, settings: Settings): void {
  const nodes = new Map([...descendants(root)].map((node) => [node.path, node]));
  checkFieldCount(nodes.size, settings);
  for (const node of nodes.values()) {
    checkPath(node, settings);
    checkAlias(node, nodes);
    for (const target of node.kind === 'field' ? node.copyTo : []) {
      if (nodes.get(target)?.kind === 'object') {
        throw illegalArgument(`Cannot copy to field [${target}] since it is mapped as an object`);
      }
      if (nodes.get(target.slice(0, Math.max(0, target.lastIndexOf('.'))))?.kind === 'field') {
        throw illegalArgument(`[copy_to] may not be used to copy to a multi-field: [${target}]`);
      }
    }
  }
}
