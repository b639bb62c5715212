import { illegalArgument } from '../errors/common.js';
import { parseBytes, parseDurationMs } from './units.js';

export type SettingValue = string | readonly string[];

/** A setting's name, default and meaning. */
export interface Setting<Value> {
  readonly key: string;
  readonly fallback: SettingValue;
  /** Its value is never shown, and a node also takes it from the file that `<key>_file` names. */
  readonly secret?: true;
  /** Throws if the value is not one that the setting takes. */
  parse(value: SettingValue): Value;
  /** For a setting that stands for every name below its key: throws if this name cannot have this value. */
  checkMember?(name: string, value: SettingValue): void;
}

/** Values by their dotted names. Numbers and booleans are kept as the strings that clients expect back. */
export class Settings {
  static readonly EMPTY = new Settings(new Map());
  private readonly parsed = new Map<Setting<unknown>, unknown>();

  constructor(readonly values: ReadonlyMap<string, SettingValue>) {}

  /** Reads the flat JSON that the cluster state holds. */
  static decode(json: string): Settings {
    if (json === '') return Settings.EMPTY;
    return new Settings(new Map(Object.entries(JSON.parse(json) as Record<string, SettingValue>)));
  }

  encode(): string {
    return JSON.stringify(Object.fromEntries(this.values));
  }

  get<Value>(setting: Setting<Value>): Value {
    let value = this.parsed.get(setting) as Value | undefined;
    if (value === undefined) {
      value = setting.parse(this.values.get(setting.key) ?? setting.fallback);
      this.parsed.set(setting, value);
    }
    return value;
  }

  /** The values whose names start with `prefix`, by the rest of their names. */
  under(prefix: string): Map<string, SettingValue> {
    const matching = [...this.values].filter(([key]) => key.startsWith(prefix));
    return new Map(matching.map(([key, value]) => [key.slice(prefix.length), value]));
  }
}

export function scalarSetting<Value>(key: string, fallback: string, parse: (text: string) => Value): Setting<Value> {
  return {
    key,
    fallback,
    parse(value) {
      if (typeof value !== 'string') throw illegalArgument(`setting [${key}] takes one value, not a list`);
      return parse(value);
    },
  };
}

export function textSetting(key: string, fallback: string): Setting<string> {
  return scalarSetting(key, fallback, (text) => text);
}

/** Empty if it is not given. One that is given empty is refused, since an unset variable would turn a guard off. */
export function secretSetting(key: string, lengthMin = 1): Setting<string> {
  const parse = (text: string): string => {
    if (text === '' || text.length >= lengthMin) return text;
    throw illegalArgument(`setting [${key}] needs at least [${lengthMin}] characters`);
  };
  return { ...scalarSetting(key, '', parse), secret: true };
}

/** A list, or one string with commas. */
export function listSetting(key: string, fallback: readonly string[] = []): Setting<string[]> {
  const parse = (value: SettingValue): string[] => {
    const items = typeof value === 'string' ? value.split(',') : value;
    return items.map((item) => item.trim()).filter((item) => item !== '');
  };
  return { key, fallback, parse };
}

export function integerSetting(key: string, fallback: number, min: number, max = 2 ** 31 - 1): Setting<number> {
  return scalarSetting(key, String(fallback), (text) => {
    const failure = `Failed to parse value [${text}] for setting [${key}]`;
    if (!/^-?\d+$/.test(text)) throw illegalArgument(failure);
    if (Number(text) < min) throw illegalArgument(`${failure} must be >= ${min}`);
    if (Number(text) > max) throw illegalArgument(`${failure} must be <= ${max}`);
    return Number(text);
  });
}

export function choiceSetting<Choice extends string>(
  key: string,
  fallback: NoInfer<Choice>,
  choices: readonly Choice[],
): Setting<Choice> {
  return scalarSetting(key, fallback, (text) => {
    const choice = choices.find((candidate) => candidate === text.toLowerCase());
    if (choice === undefined)
      throw illegalArgument(`setting [${key}] takes one of [${choices.join(', ')}], not [${text}]`);
    return choice;
  });
}

export function booleanSetting(key: string, fallback: boolean): Setting<boolean> {
  const choice = choiceSetting(key, `${fallback}`, ['true', 'false']);
  return { ...choice, parse: (value) => choice.parse(value) === 'true' };
}

/** In milliseconds. */
export function durationSetting(key: string, fallback: string, minMs = -1): Setting<number> {
  return scalarSetting(key, fallback, (text) => {
    const durationMs = parseDurationMs(text, key);
    if (durationMs >= minMs) return durationMs;
    throw illegalArgument(`failed to parse value [${text}] for setting [${key}], must be >= [${minMs}ms]`);
  });
}

export function bytesSetting(key: string, fallback: string): Setting<number> {
  return scalarSetting(key, fallback, (text) => parseBytes(text, key));
}
