import type { Alias } from '#proto/v1/names.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

/** An `aliases` object, as of an index or a template. */
export function readAliases(json: JsonObject | undefined): Map<string, Alias> {
  const aliases = new Map<string, Alias>();
  for (const [name, body] of Object.entries(json ?? {})) {
    const options = new ObjectReader(`aliases.${name}`, body ?? {}, illegalArgument);
    aliases.set(name, readAlias(options));
    options.finish();
  }
  return aliases;
}

/** Leaves the object's other keys to the caller. */
export function readAlias(options: ObjectReader): Alias {
  const filter = options.object('filter') ?? {};
  const routing = options.string('routing');
  const routingOf = (use: 'index' | 'search'): string | undefined => {
    const spellings = [`${use}_routing`, `${use}Routing`, `${use}-routing`].map((key) => options.string(key));
    return (spellings.find((value) => value !== undefined) ?? routing) || undefined;
  };
  return {
    filter: Object.keys(filter).length === 0 ? '' : stringify(filter),
    indexRouting: routingOf('index'),
    searchRouting: routingOf('search'),
    isWriteIndex: options.boolean('is_write_index'),
    isHidden: options.boolean('is_hidden'),
  };
}

export function renderAliases(aliases: Iterable<readonly [string, Alias]>): Record<string, object> {
  const sorted = [...aliases].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([name, alias]) => [name, renderAlias(alias)]));
}

function renderAlias({ filter, indexRouting, searchRouting, isWriteIndex, isHidden }: Alias): object {
  return {
    filter: filter === '' ? undefined : parseExact(filter),
    index_routing: indexRouting,
    search_routing: searchRouting,
    is_write_index: isWriteIndex,
    is_hidden: isHidden,
  };
}
