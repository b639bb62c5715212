import { namesRemote } from '#shared/cluster/names/remote-names.js';
import { type Capabilities, capabilitiesOf } from '#shared/engine/mapping/capabilities.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { Settings } from '#shared/settings/setting.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { decodeMapping } from '../../reports/mapped-fields.js';
import type { Route } from '../../route.js';

/** A field's capabilities in one index. */
interface Entry extends Capabilities {
  readonly index: string;
}

const UNMAPPED: Capabilities = { type: 'unmapped', searchable: false, aggregatable: false, meta: {} };

export const fieldCaps: Route = {
  endpoints: ['GET /_field_caps', 'POST /_field_caps', 'GET /:index/_field_caps', 'POST /:index/_field_caps'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('field_caps_request', restRequest.json() ?? {});
    const patterns = [...(params.list('fields') ?? []), ...(body.strings('fields') ?? [])];
    const filter = body.object('index_filter');
    body.finish();
    if (patterns.length === 0) throw illegalArgument("specified fields can't be null or empty");
    const includesUnmapped = params.boolean('include_unmapped') ?? false;
    const request = { indices: readIndexSelector(params), freshness: readFreshness(params) };

    return async (backend, call) => {
      const getIndices = namesRemote(request.indices) ? backend.remotes.getIndices : backend.indices.get;
      let { indices } = await getIndices(request, call);
      if (filter !== undefined && indices.length > 0) {
        const search = { indices: request.indices, body: indexSearch(filter, indices.length), routing: [] };
        const matching = indicesIn((await backend.search.search(search, call)).aggregations);
        indices = indices.filter(({ name }) => matching.has(name));
      }
      const byIndex = new Map<string, Map<string, Capabilities>>();
      for (const { name, mappings, settings } of indices.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
        byIndex.set(name, capabilitiesOf(compileMapping(decodeMapping(mappings), Settings.decode(settings)), patterns));
      }
      return { json: { indices: [...byIndex.keys()], fields: mergeIndices(byIndex, includesUnmapped) } };
    };
  },
};

/** Finds the indices that have a match. One match in each shard is enough. */
function indexSearch(query: Json, size: number): string {
  return stringify({ query, size: 0, terminate_after: 1, aggs: { indices: { terms: { field: '_index', size } } } });
}

function indicesIn(aggregations: string | undefined): Set<string> {
  const { indices } = JSON.parse(aggregations ?? '{}') as { indices?: { buckets: { key: string }[] } };
  return new Set(indices?.buckets.map(({ key }) => key));
}

function mergeIndices(byIndex: ReadonlyMap<string, Map<string, Capabilities>>, includesUnmapped: boolean): JsonObject {
  const names = new Set([...byIndex.values()].flatMap((fields) => [...fields.keys()]));
  return Object.fromEntries(
    [...names].sort().map((name) => {
      const entries = [...byIndex]
        .map(([index, fields]) => ({ index, ...(fields.get(name) ?? UNMAPPED) }))
        .filter(({ type }) => includesUnmapped || type !== UNMAPPED.type);
      const types = [...new Set(entries.map(({ type }) => type))];
      const merged = types.map((type) => [
        type,
        mergeType(
          entries.filter((entry) => entry.type === type),
          types.length > 1,
        ),
      ]);
      return [name, Object.fromEntries(merged)];
    }),
  );
}

/** Indices are listed only where they differ. */
function mergeType(entries: readonly Entry[], hasOtherTypes: boolean): JsonObject {
  const exceptions = (ability: 'searchable' | 'aggregatable'): string[] | undefined => {
    const lacking = entries.filter((entry) => !entry[ability]).map(({ index }) => index);
    return lacking.length > 0 && lacking.length < entries.length ? lacking : undefined;
  };
  const keys = [...new Set(entries.flatMap(({ meta }) => Object.keys(meta)))];
  const valuesOf = (key: string): string[] =>
    [...new Set(entries.flatMap(({ meta }) => memberOf(meta, key)?.toString() ?? []))].sort();
  return {
    type: entries[0].type,
    searchable: entries.every(({ searchable }) => searchable),
    aggregatable: entries.every(({ aggregatable }) => aggregatable),
    indices: hasOtherTypes ? entries.map(({ index }) => index) : undefined,
    non_searchable_indices: exceptions('searchable'),
    non_aggregatable_indices: exceptions('aggregatable'),
    meta: keys.length === 0 ? undefined : Object.fromEntries(keys.map((key) => [key, valuesOf(key)])),
  };
}
