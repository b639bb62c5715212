// `cluster.remote.<alias>.*`, which a node takes at start, and the cluster while it runs.
import { illegalArgument } from '../errors/common.js';
import { formatAddress, parseAddress } from '../rpc/address.js';
import { booleanSetting, choiceSetting, durationSetting, listSetting, type Setting, Settings } from './setting.js';

export const REMOTE_PREFIX = 'cluster.remote.';

const MEMBER = /^(?<alias>\w[\w-]*)\.(?<option>\w+)$/;
const TRANSPORT_PORT = 9300;
const SEEDS_MAX = 16;

export interface RemoteCluster {
  readonly alias: string;
  /** Transport addresses. There is at least one. */
  readonly seeds: readonly string[];
  readonly skipUnavailable: boolean;
  readonly pingTimeoutMs: number;
}

/** Stands for every name below its key. */
export const remoteSettings: Setting<unknown> = {
  ...listSetting(REMOTE_PREFIX),
  checkMember: (name, value) => void remoteSetting(REMOTE_PREFIX + name).parse(value),
};

/** Throws unless `key` is an option of some remote cluster. */
export function remoteSetting(key: string): Setting<unknown> {
  const alias = MEMBER.exec(key.slice(REMOTE_PREFIX.length))?.groups?.alias;
  const options: Setting<unknown>[] = Object.values(optionsOf(alias ?? '<alias>'));
  const setting = alias && options.find((option) => option.key === key);
  if (setting) return setting;
  const known = options.map((option) => option.key).join(', ');
  throw illegalArgument(`unknown setting [${key}]: an alias is letters, digits, _ and -, and takes [${known}]`);
}

/** By alias, in order. A later layer overrides an earlier one, option by option. A cluster without seeds is none. */
export function remoteClustersIn(...layers: Settings[]): Map<string, RemoteCluster> {
  const settings = new Settings(new Map(layers.flatMap((layer) => [...layer.values])));
  const aliases = [...settings.under(REMOTE_PREFIX).keys()].flatMap((name) => MEMBER.exec(name)?.groups?.alias ?? []);
  const clusters = new Map<string, RemoteCluster>();
  for (const alias of new Set(aliases.sort())) {
    const options = optionsOf(alias);
    const seeds = settings.get(options.seeds);
    const skipUnavailable = settings.get(options.skipUnavailable);
    const pingTimeoutMs = settings.get(options.pingTimeoutMs);
    if (seeds.length > 0) clusters.set(alias, { alias, seeds, skipUnavailable, pingTimeoutMs });
  }
  return clusters;
}

type Options = {
  readonly seeds: Setting<string[]>;
  readonly skipUnavailable: Setting<boolean>;
  readonly pingTimeoutMs: Setting<number>;
  readonly mode: Setting<'sniff'>;
};

function optionsOf(alias: string): Options {
  const prefix = `${REMOTE_PREFIX}${alias}.`;
  return {
    seeds: seedsSetting(`${prefix}seeds`),
    skipUnavailable: booleanSetting(`${prefix}skip_unavailable`, false),
    pingTimeoutMs: durationSetting(`${prefix}ping_timeout`, '5s', 1),
    mode: choiceSetting(`${prefix}mode`, 'sniff', ['sniff']),
  };
}

/** The items are not quoted in the error, since a URL given by mistake may hold a password. */
function seedsSetting(key: string): Setting<string[]> {
  const list = listSetting(key);
  const parseSeed = (item: string, index: number): string => {
    const endpoint = parseAddress(item, TRANSPORT_PORT);
    if (!endpoint) throw illegalArgument(`item ${index + 1} of setting [${key}] is neither [host] nor [host:port]`);
    return formatAddress(endpoint);
  };
  return {
    ...list,
    parse(value) {
      const seeds = [...new Set(list.parse(value).map(parseSeed))];
      if (seeds.length > SEEDS_MAX) throw illegalArgument(`setting [${key}] takes at most [${SEEDS_MAX}] addresses`);
      return seeds;
    },
  };
}
