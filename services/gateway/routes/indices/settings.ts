import type { IndexDescription } from '#proto/v1/indices.js';
import { validationFailed } from '#shared/errors/common.js';
import { isObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { identitySettings, indexSettingsRegistry } from '#shared/settings/index-settings.js';
import { Settings, type SettingValue } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { readSettingsFormat } from '../../dialect/settings-format.js';
import { formatInstant } from '../../reports/quantities.js';
import type { Params, Route } from '../../route.js';
import { describeIndices } from './describe.js';

type Values = ReadonlyMap<string, SettingValue>;

export const getIndexSettings: Route = {
  endpoints: ['GET /_settings', 'GET /_settings/:name', 'GET /:index/_settings', 'GET /:index/_settings/:name'],
  prepare: ({ params }) => describeIndices(params, readSettingsReport(params, params.list('name')), ['open', 'closed']),
};

export const putIndexSettings: Route = {
  endpoints: ['PUT /_settings', 'PUT /:index/_settings'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = restRequest.json() ?? {};
    // What `GET _settings` shows of an index can be sent back as it is.
    const settings = isObject(body.settings) && Object.keys(body).length === 1 ? body.settings : body;
    if (Object.keys(settings).length === 0) throw validationFailed('no settings to update');
    // Clients send it, and the reply has no settings for it to shape.
    readSettingsFormat(params);
    const request = {
      indices: readIndexSelector(params),
      settings: stringify(settings),
      preserveExisting: params.boolean('preserve_existing') ?? false,
      timeouts: readChangeTimeouts(params),
    };
    return async (backend, call) => ({ json: await backend.indices.putSettings(request, call) });
  },
};

/** Returns what gives the `settings` and `defaults` of an index, or undefined if `patterns` match none of them. */
export function readSettingsReport(params: Params, patterns = ['*']): (index: IndexDescription) => object | undefined {
  const format = readSettingsFormat(params);
  const withDefaults = params.boolean('include_defaults');
  const forHumans = params.boolean('human');
  const matchers = patterns.map((pattern) => wildcardMatcher(pattern === '_all' ? '*' : pattern));
  const pick = (values: Values): Values => new Map([...values].filter(([key]) => matchers.some((match) => match(key))));

  return (index) => {
    const settings = Settings.decode(index.settings);
    const given = pick(forHumans ? withReadableOrigin(settings) : settings.values);
    if (!withDefaults) return given.size > 0 ? { settings: format(given) } : undefined;
    return { settings: format(given), defaults: format(pick(indexSettingsRegistry.defaults(settings))) };
  };
}

function withReadableOrigin(settings: Settings): Values {
  const created = formatInstant(settings.get(identitySettings.creationDateMs));
  // Two digits each for the minor version, the patch and the build.
  const id = Number(settings.get(identitySettings.versionCreated));
  const version = [1e6, 1e4, 1e2].map((unit) => Math.floor(id / unit) % 100).join('.');
  return new Map(settings.values)
    .set('index.creation_date_string', created)
    .set('index.version.created_string', version);
}
