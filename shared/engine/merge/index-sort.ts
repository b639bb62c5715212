// `index.sort.*`: the order in which an index keeps the documents of each segment.
import { illegalArgument } from '#shared/errors/common.js';
import { listSetting, type Setting, type Settings } from '#shared/settings/setting.js';
import type { Mapping } from '../mapping/mapping.js';

export const indexSortSettings = {
  field: listSetting('index.sort.field'),
  order: listSetting('index.sort.order'),
  mode: listSetting('index.sort.mode'),
  missing: listSetting('index.sort.missing'),
};

export interface SortField {
  readonly column: string;
  readonly descending: boolean;
  /** Which of a document's values counts. */
  readonly takesLargest: boolean;
  readonly missingFirst: boolean;
}

export function isSorted(settings: Settings): boolean {
  return Object.values(indexSortSettings).some((setting) => settings.get(setting).length > 0);
}

/** Empty if the index keeps its documents as they came. Throws if the mapping cannot be sorted so. */
export function indexSortOf(mapping: Mapping): SortField[] {
  const { settings } = mapping;
  const orders = choices(settings, indexSortSettings.order, ['asc', 'desc']);
  const modes = choices(settings, indexSortSettings.mode, ['min', 'max']);
  const missings = choices(settings, indexSortSettings.missing, ['_last', '_first']);
  return settings.get(indexSortSettings.field).map((name, level) => {
    const descending = orders.at(level) === 'desc';
    const takesLargest = level < modes.length ? modes[level] === 'max' : descending;
    return { column: columnOf(mapping, name), descending, takesLargest, missingFirst: missings.at(level) === '_first' };
  });
}

/** One for each field, or none. */
function choices(settings: Settings, setting: Setting<string[]>, allowed: readonly string[]): string[] {
  const fields = settings.get(indexSortSettings.field);
  const values = settings.get(setting).map((value) => value.toLowerCase());
  if (values.length > 0 && values.length !== fields.length) {
    throw illegalArgument(
      `index.sort.field:[${fields.join(', ')}] ${setting.key}:[${values.join(', ')}], size mismatch`,
    );
  }
  const unknown = values.find((value) => !allowed.includes(value));
  if (unknown !== undefined) throw illegalArgument(`[${setting.key}] takes [${allowed.join(', ')}], not [${unknown}]`);
  return values;
}

function columnOf(mapping: Mapping, name: string): string {
  if (mapping.relations.hasNested) {
    throw illegalArgument('cannot have nested fields when index sort is activated');
  }
  const field = mapping.field(name);
  if (field === undefined) throw illegalArgument(`unknown index sort field:[${name}]`);
  if (!field.hasColumn || field.type === 'text' || (field.numbers ?? field.terms) === undefined) {
    throw illegalArgument(`docvalues not found for index sort field:[${name}]`);
  }
  return (field.precise ?? field).name;
}
