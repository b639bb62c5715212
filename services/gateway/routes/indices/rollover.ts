import type { TemplateContent } from '#proto/v1/templates.js';
import { PleiadError } from '#shared/errors/error.js';
import type { JsonObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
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
        ...readNewIndex(body),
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

/** Clients expect what is wrong with it as the cause of a parse error. */
function readNewIndex(body: ObjectReader): TemplateContent {
  try {
    return readContent(body);
  } catch (cause) {
    if (!(cause instanceof PleiadError)) throw cause;
    throw new PleiadError(400, 'x_content_parse_exception', `[rollover] failed to parse: ${cause.message}`, { cause });
  }
}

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
