// The `mappings` and `analysis` of `_cluster/stats`: how often each type is used, and by how many indices.
import type { IndexState } from '#proto/internal/state.js';
import { indexSettings } from '#shared/cluster/state.js';
import { asList, isObject, type JsonObject } from '#shared/json/json.js';
import { nest } from '#shared/settings/flatten.js';
import { decodeMapping, fieldsOf } from './mapped-fields.js';
import { groupBy } from './shard-groups.js';

const KINDS = ['char_filter', 'tokenizer', 'filter', 'analyzer'] as const;
const ANALYZER_PARAMETERS = ['analyzer', 'search_analyzer', 'search_quote_analyzer'];

type Kind = (typeof KINDS)[number];

export function countFieldTypes(indices: readonly IndexState[]): object[] {
  return countUses(indices.map(({ mapping }) => fieldsOf(decodeMapping(mapping)).map(({ type }) => type)));
}

export function countAnalysis(indices: readonly IndexState[]): object {
  const sections = KINDS.flatMap((kind) => [
    [`${kind}_types`, countUses(indices.map((index) => ownTypes(index, kind)))],
    [`built_in_${kind}s`, countUses(indices.map((index) => builtInNames(index, kind)))],
  ]);
  return Object.fromEntries(sections) as object;
}

function countUses(namesByIndex: readonly string[][]): object[] {
  const uses = namesByIndex.flatMap((names, index) => names.map((name) => ({ name, index })));
  return [...groupBy(uses, (use) => use.name)]
    .map(([name, own]) => ({ name, count: own.length, index_count: new Set(own.map((use) => use.index)).size }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function ownTypes(index: IndexState, kind: Kind): string[] {
  return [...definitionsOf(index, kind).values()].map(({ type }) => (typeof type === 'string' ? type : 'custom'));
}

/** Those that fields and analyzers name, and the index does not define. */
function builtInNames(index: IndexState, kind: Kind): string[] {
  const named =
    kind === 'analyzer'
      ? fieldsOf(decodeMapping(index.mapping)).flatMap(({ definition }) =>
          ANALYZER_PARAMETERS.map((key) => definition[key]),
        )
      : [...definitionsOf(index, 'analyzer').values()].flatMap((analyzer) => asList(analyzer[kind]));
  const own = definitionsOf(index, kind);
  return named.filter((name) => typeof name === 'string').filter((name) => !own.has(name));
}

function definitionsOf(index: IndexState, kind: Kind): Map<string, JsonObject> {
  const prefix = `index.analysis.${kind}.`;
  const settings = [...indexSettings(index).values].filter(([key]) => key.startsWith(prefix));
  const byName = nest(new Map(settings.map(([key, value]) => [key.slice(prefix.length), value]))) as JsonObject;
  return new Map(
    Object.entries(byName).flatMap(([name, definition]) => (isObject(definition) ? [[name, definition]] : [])),
  );
}
