import { readFile } from 'node:fs/promises';
import { illegalArgument } from '#shared/errors/common.js';
import { Settings, type SettingValue } from '#shared/settings/setting.js';
import type { GivenSettings } from './given-settings.js';
import { knownSettings } from './known-settings.js';

export const FILE_SUFFIX = '_file';

export function isSecret(name: string): boolean {
  return knownSettings.get(name)?.secret === true;
}

/** What may be shown. */
export function withoutSecrets(settings: Settings): Settings {
  return new Settings(new Map([...settings.values].filter(([name]) => !isSecret(name))));
}

/** Puts the text of each `<secret>_file` under the secret's own name. */
export async function withSecretFiles(given: GivenSettings): Promise<GivenSettings> {
  const read = new Map<string, SettingValue>();
  for (const [name, value] of given) {
    const secret = name.slice(0, -FILE_SUFFIX.length);
    if (!name.endsWith(FILE_SUFFIX) || !isSecret(secret)) read.set(name, value);
    else if (given.has(secret)) throw illegalArgument(`give either [${secret}] or [${name}]`);
    else read.set(secret, await readSecret(name, String(value)));
  }
  return read;
}

/** An unset variable gives an empty value, which would turn a guard off. */
export function refuseEmptySecrets({ values }: Settings): void {
  for (const [name, value] of values) {
    if (value === '' && isSecret(name)) throw illegalArgument(`setting [${name}] must not be empty`);
  }
}

/** Less the line end that an editor adds. The path is not quoted in the error, since it may be the secret itself. */
async function readSecret(name: string, path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)).replace(/[\r\n]+$/, '');
  } catch (error) {
    throw illegalArgument(`cannot read the file that [${name}] names: ${(error as NodeJS.ErrnoException).code}`);
  }
}
