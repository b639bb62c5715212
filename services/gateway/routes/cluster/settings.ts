import type { ClusterSettings } from '#proto/v1/cluster.js';
import { validationFailed } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import type { Call } from '#shared/rpc/service.js';
import { clusterSettingsRegistry } from '#shared/settings/cluster-settings.js';
import { Settings, type SettingValue } from '#shared/settings/setting.js';
import type { Backend } from '../../backend.js';
import { readChangeTimeouts, readFreshness } from '../../dialect/leader-params.js';
import { readSettingsFormat, type SettingsFormat } from '../../dialect/settings-format.js';
import { askNodes } from '../../reports/node-reports.js';
import type { Route } from '../../route.js';

export const getClusterSettings: Route = {
  endpoints: ['GET /_cluster/settings'],
  prepare({ params }) {
    const freshness = readFreshness(params);
    const format = readSettingsFormat(params);
    const withDefaults = params.boolean('include_defaults');

    return async (backend, call) => {
      const settings = await backend.cluster.getSettings({ freshness }, call);
      const defaults = withDefaults ? format(await loadDefaults(backend, settings, call)) : undefined;
      return { json: { ...renderLayers(settings, format), defaults } };
    };
  },
};

export const putClusterSettings: Route = {
  endpoints: ['PUT /_cluster/settings'],
  prepare(restRequest) {
    const body = new ObjectReader('cluster settings', restRequest.json() ?? {});
    const [persistent, transient] = [body.object('persistent') ?? {}, body.object('transient') ?? {}];
    body.finish();
    if (Object.keys({ ...persistent, ...transient }).length === 0) throw validationFailed('no settings to update');
    const request = {
      settings: { persistent: stringify(persistent), transient: stringify(transient) },
      timeouts: readChangeTimeouts(restRequest.params),
    };
    const format = readSettingsFormat(restRequest.params);

    return async (backend, call) => {
      const { acknowledged, settings } = await backend.cluster.putSettings(request, call);
      return { json: { acknowledged, ...renderLayers(settings, format) } };
    };
  },
};

function renderLayers(settings: ClusterSettings | undefined, format: SettingsFormat): object {
  return {
    persistent: format(Settings.decode(settings?.persistent ?? '').values),
    transient: format(Settings.decode(settings?.transient ?? '').values),
  };
}

/** What holds where neither layer says otherwise: this node's own settings, over the built-in defaults. */
async function loadDefaults(backend: Backend, layers: ClusterSettings, call: Call): Promise<Map<string, SettingValue>> {
  const { nodes } = await askNodes(backend, { nodes: ['_local'], info: true }, call);
  const ofNode = Settings.decode(nodes.at(0)?.info?.settings ?? '');
  const defaults = new Map([...clusterSettingsRegistry.defaults(), ...ofNode.values]);
  for (const layer of [layers.persistent, layers.transient]) {
    for (const key of Settings.decode(layer).values.keys()) defaults.delete(key);
  }
  return defaults;
}
