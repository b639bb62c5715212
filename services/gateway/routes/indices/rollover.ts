import type { JsonObject } from '#shared/json/json.js';
import { parseBytes, parseDurationMs } from '#shared/settings/units.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { readContent, readWhole } from '../../dialect/templates.js';
import { formatBytes, formatDuration } from '../../reports/quantities.js';
import type { Route } from '../../route.js';

export const rollover: Route = {
  endpoints: ['POST /:index/_rollover', 'POST /:index/_rollover/:new_index'],
  prepare(restRequest) {
    const { params } = restRequest;
    const request = {
      ...readWhole('rollover', restRequest.json() ?? {}, (body) => ({
        conditions: readConditions(body.object('conditions') ?? {}),
        ...readContent(body),
      })),
      target: params.path('index'),
      newIndex: params.string('new_index'),
      dryRun: params.boolean('dry_run') ?? false,
      waitForActiveShards: params.string('wait_for_active_shards'),
      timeouts: readChangeTimeouts(params),
    };

    return async (backend, call) => {
      const response = await backend.indices.rollover(request, call);
      const results = [...request.conditions].map(
        ([name, text]) => [`[${name}: ${spell(name, text)}]`, response.conditions.get(name)] as const,
      );
      const json = {
        acknowledged: response.acknowledged,
        shards_acknowledged: response.shardsAcknowledged,
        old_index: response.oldIndex,
        new_index: response.newIndex,
        rolled_over: response.rolledOver,
        dry_run: request.dryRun,
        conditions: Object.fromEntries(results),
      };
      return { json };
    };
  },
};

function readConditions(json: JsonObject): Map<string, string> {
  return readWhole('conditions', json, (conditions) => {
    const given = Object.keys(json).map((name) => [name, conditions.string(name)] as const);
    return new Map(given.flatMap(([name, text]) => (text === undefined ? [] : [[name, text]])));
  });
}

/** A reply gives `120m` as `2h`. */
function spell(name: string, text: string): string {
  if (name.endsWith('_age')) return formatDuration(parseDurationMs(text, name));
  return name.endsWith('_size') ? formatBytes(parseBytes(text, name)) : text;
}
