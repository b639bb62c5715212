import { withoutRepeats, type GivenSettings } from './given-settings.js';
import { knownSettings } from './known-settings.js';
import { FILE_SUFFIX, isSecret } from './secrets.js';

// Not plain PLEIAD_, under which Kubernetes and Docker describe a service named pleiad.
const PREFIX = 'PLEIAD_SETTING_';
const DOTTED_NAME = /^[a-z0-9_]+\.[\w.-]+$/;

/** Takes `cluster.name=x`, as Elasticsearch's image does, and `PLEIAD_SETTING_CLUSTER_NAME=x`, which a shell can set. */
export function settingsFromEnvironment(environment: NodeJS.ProcessEnv): GivenSettings {
  const entries: [string, string][] = [];
  for (const [variable, value = ''] of Object.entries(environment)) {
    if (variable.startsWith(PREFIX)) entries.push([settingName(variable.slice(PREFIX.length).toLowerCase()), value]);
    else if (DOTTED_NAME.test(variable)) entries.push([variable, value]);
  }
  return withoutRepeats(entries);
}

/** Where no known setting is spelt so, `_` stands for a dot and `__` for an underscore. */
function settingName(spelling: string): string {
  const names = [...knownSettings.keys()].flatMap((name) => (isSecret(name) ? [name, name + FILE_SUFFIX] : name));
  const known = names.find((name) => name.replace(/[.-]/g, '_') === spelling);
  return known ?? spelling.replace(/__?/g, (underscores) => (underscores === '_' ? '.' : '_'));
}
