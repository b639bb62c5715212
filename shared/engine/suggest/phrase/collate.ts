import { isObject, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseJson } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { renderTemplate } from '#shared/script/mustache.js';
import { QueryContext, type SearchableShard } from '../../query/context.js';
import type { Query } from '../../query/query.js';
import { parseQuery } from '../../query/registry.js';
import { forEachLeaf, forEachMatch } from '../../search/scan.js';

/** Checks each correction against the shard, with a query whose template is given it as `{{suggestion}}`. */
export interface Collation {
  /** Corrections that match nothing are marked, and not dropped. */
  readonly keepsAll: boolean;
  matches(suggestion: string, shard: SearchableShard): boolean;
}

export function parseCollation(json: JsonObject | undefined): Collation | undefined {
  if (json === undefined) return undefined;
  const reader = new ObjectReader('collate', json);
  const template = readTemplate(reader);
  const params = reader.object('params');
  const keepsAll = reader.boolean('prune') ?? false;
  reader.finish();
  return {
    keepsAll,
    matches(suggestion, shard) {
      const query = parseJson(renderTemplate(template, { ...params, suggestion }));
      return shard.workspace.scoped(() => hasMatch(parseQuery(query, new QueryContext(shard)), shard));
    },
  };
}

function readTemplate(collate: ObjectReader): string {
  const query = collate.value('query') ?? collate.missing('query');
  if (typeof query === 'string') return query;
  const reader = new ObjectReader('query', query);
  if (reader.value('id') !== undefined) throw collate.error('does not support a stored template');
  const source = reader.value('source') ?? reader.value('inline') ?? reader.missing('source');
  reader.choice('lang', ['mustache']);
  reader.finish();
  return isObject(source) ? stringify(source) : String(source);
}

function hasMatch(query: Query, shard: SearchableShard): boolean {
  let isFound = false;
  forEachLeaf(shard.leaves, query, (leaf, matcher) => {
    if (isFound) return;
    forEachMatch(shard, leaf, matcher, () => {
      isFound = true;
      return false;
    });
  });
  return isFound;
}
