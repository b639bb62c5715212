import { illegalArgument } from '../errors/common.js';
import { wildcardMatcher } from '../text/wildcard.js';
import type { SettingChanges } from './flatten.js';
import { type Setting, Settings, type SettingValue } from './setting.js';

export interface Registered {
  readonly dynamic: readonly Setting<unknown>[];
  /** Set once, at creation. */
  readonly fixed?: readonly Setting<unknown>[];
}

/** The settings of one scope. A setting whose key ends in a dot stands for every name below it. */
export class SettingsRegistry {
  private readonly all: readonly Setting<unknown>[];

  constructor(private readonly registered: Registered) {
    this.all = [...registered.dynamic, ...(registered.fixed ?? [])];
  }

  find(key: string): Setting<unknown> | undefined {
    return this.all.find((setting) => (isGroup(setting) ? isBelow(setting.key, key) : key === setting.key));
  }

  isFixed(key: string): boolean {
    const setting = this.find(key);
    return setting !== undefined && !this.registered.dynamic.includes(setting);
  }

  /** The defaults of the settings that `settings` leaves out. */
  defaults(settings: Settings = Settings.EMPTY): Map<string, SettingValue> {
    const unset = this.all.filter((setting) => !isGroup(setting) && !settings.values.has(setting.key));
    return new Map(unset.map((setting) => [setting.key, setting.fallback]));
  }

  /** Throws on an unknown name or a bad value. A reset may name its settings with wildcards. */
  apply(current: Settings, changes: SettingChanges): Settings {
    const values = new Map(current.values);
    for (const [key, value] of changes) {
      if (value === null) this.reset(values, key);
    }
    for (const [key, value] of changes) {
      if (value === null) continue;
      const setting = this.require(key);
      setting.parse(value);
      setting.checkMember?.(key.slice(setting.key.length), value);
      values.set(key, value);
    }
    return new Settings(new Map([...values].sort(([a], [b]) => (a < b ? -1 : 1))));
  }

  private reset(values: Map<string, SettingValue>, pattern: string): void {
    if (!pattern.includes('*')) {
      // A value that another release stored can be removed, known or not.
      if (!values.delete(pattern)) this.require(pattern);
      return;
    }
    const matches = wildcardMatcher(pattern);
    for (const key of values.keys()) {
      if (matches(key) && this.find(key) !== undefined && !this.isFixed(key)) values.delete(key);
    }
  }

  private require(key: string): Setting<unknown> {
    const setting = this.find(key);
    if (setting === undefined) throw illegalArgument(`unknown setting [${key}]`);
    return setting;
  }
}

function isGroup(setting: Setting<unknown>): boolean {
  return setting.key.endsWith('.');
}

function isBelow(prefix: string, key: string): boolean {
  return key.length > prefix.length && key.startsWith(prefix);
}
