// The `suggest` of a search: read anywhere, run on each shard, and reduced on the coordinator.
import { illegalArgument, parsingError } from '#shared/errors/common.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { ParsedQuery } from '../fetch/hit-part.js';
import type { FetchSpec } from '../search/search-spec.js';
import { completion } from './completion/completion.js';
import { phrase } from './phrase/phrase.js';
import { type Entry, readSize, type Suggester, type Suggestion } from './suggester.js';
import { term } from './term.js';

const SUGGESTERS = new Map<string, Suggester>([
  ['completion', completion],
  ['phrase', phrase],
  ['term', term],
]);

const SIZE_DEFAULT = 5;

interface NamedSuggestion {
  readonly name: string;
  readonly type: string;
  readonly suggestion: Suggestion;
}

export function parseSuggest(json: JsonObject): NamedSuggestion[] {
  const reader = new ObjectReader('suggest', json);
  const text = reader.string('text');
  const names = reader.remainingKeys().sort();
  return names.map((name) => parseSuggestion(name, reader.value(name), text));
}

function parseSuggestion(name: string, json: Json | undefined, sharedText: string | undefined): NamedSuggestion {
  const reader = new ObjectReader(name, json);
  const [regex, prefix, ownText] = [reader.string('regex'), reader.string('prefix'), reader.string('text')];
  const [type, other] = reader.remainingKeys();
  if (type === undefined) throw parsingError(`suggestion [${name}] is missing a suggester`);
  if (other !== undefined) throw parsingError(`suggestion [${name}] has both [${type}] and [${other}]`);
  const suggester = SUGGESTERS.get(type);
  if (suggester === undefined) throw parsingError(`unknown suggester [${type}]`);
  const text = prefix ?? ownText ?? regex ?? sharedText;
  if (text === undefined) throw illegalArgument('The required text option is missing');

  const options = new ObjectReader(type, reader.value(type));
  const size = readSize(options, 'size') ?? SIZE_DEFAULT;
  const request = {
    field: options.string('field') ?? options.missing('field'),
    text,
    isRegex: regex !== undefined && (prefix ?? ownText) === undefined,
    analyzer: options.string('analyzer'),
    size,
    shardSize: readSize(options, 'shard_size') ?? Math.max(size, SIZE_DEFAULT),
  };
  const suggestion = suggester(request, options);
  options.finish();
  return { name, type, suggestion };
}

/** One shard's part, for `reduceSuggestions`. */
export function suggestOnShard(json: JsonObject, search: ParsedQuery, fetch: FetchSpec): string {
  return JSON.stringify(parseSuggest(json).map(({ suggestion }) => suggestion.onShard(search, fetch)));
}

/** A JSON object: the entries of each suggestion under its name. */
export function reduceSuggestions(json: JsonObject, partials: readonly string[], typedKeys = false): string {
  const shards = partials.map((partial) => JSON.parse(partial) as Entry[][]);
  const members = parseSuggest(json).map(({ name, type, suggestion }, i) => {
    const entries = joinEntries(shards.map((shard) => shard[i])).map(({ text, offset, length, options }) => {
      const best = suggestion.reduce([...options]);
      return `{"text":${JSON.stringify(text)},"offset":${offset},"length":${length},"options":[${best.join()}]}`;
    });
    return `${JSON.stringify(typedKeys ? `${type}#${name}` : name)}:[${entries.join()}]`;
  });
  return `{${members.join()}}`;
}

function joinEntries(shards: readonly Entry[][]): Entry[] {
  const [first = []] = shards;
  if (shards.some((entries) => entries.length !== first.length || entries.some((e, i) => e.text !== first[i].text))) {
    throw illegalArgument('the indices analyse the suggest text differently: give the suggestion an [analyzer]');
  }
  return first.map((entry, i) => ({ ...entry, options: shards.flatMap((entries) => entries[i].options) }));
}
