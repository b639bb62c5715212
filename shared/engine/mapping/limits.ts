import { illegalArgument } from '#shared/errors/common.js';
import type { Settings } from '#shared/settings/setting.js';
import { mappingSettings } from './settings.js';
import { type MappingNode, nameOf } from './tree.js';

/** Objects and multi-fields count too. */
export function checkFieldCount(count: number, settings: Settings): void {
  const limit = settings.get(mappingSettings.fieldsMax);
  if (count > limit) throw illegalArgument(`Limit of total fields [${limit}] has been exceeded`);
}

export function checkPath(node: MappingNode, settings: Settings): void {
  const lengthMax = settings.get(mappingSettings.nameLengthMax);
  if (nameOf(node).length > lengthMax) {
    throw illegalArgument(`Field name [${nameOf(node)}] is longer than the limit of [${lengthMax}] characters`);
  }
  // The root's fields are at depth 1, so those of an object are one deeper than its path is long.
  const depthMax = settings.get(mappingSettings.depthMax);
  if (node.kind === 'object' && node.path.split('.').length + 1 > depthMax) {
    throw illegalArgument(`Limit of mapping depth [${depthMax}] has been exceeded due to object field [${node.path}]`);
  }
}
