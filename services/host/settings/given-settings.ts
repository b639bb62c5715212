import { illegalArgument } from '#shared/errors/common.js';
import type { SettingValue } from '#shared/settings/setting.js';

/** What one source says, by dotted name, before any check. */
export type GivenSettings = ReadonlyMap<string, SettingValue>;

export function withoutRepeats(entries: Iterable<readonly [string, SettingValue]>): GivenSettings {
  const given = new Map<string, SettingValue>();
  for (const [name, value] of entries) {
    if (given.has(name)) throw illegalArgument(`setting [${name}] is given twice`);
    given.set(name, value);
  }
  return given;
}

/** Names may be dotted, nested or both. A value that is undefined or null is not given. */
export function settingsFromTree(tree: object): GivenSettings {
  return withoutRepeats(leavesOf(tree, ''));
}

function* leavesOf(tree: object, prefix: string): Iterable<[string, SettingValue]> {
  for (const [key, value] of Object.entries(tree) as [string, unknown][]) {
    const name = prefix + key;
    if (value === undefined || value === null) continue;
    if (Array.isArray(value)) yield [name, value.map((item) => textOf(name, item))];
    else if (typeof value === 'object') yield* leavesOf(value, `${name}.`);
    else yield [name, textOf(name, value)];
  }
}

function textOf(name: string, value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return String(value);
  throw illegalArgument(`setting [${name}] takes a plain value or a list of them`);
}
