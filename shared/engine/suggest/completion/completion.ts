import { illegalArgument } from '#shared/errors/common.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { Splice } from '#shared/json/splice.js';
import { STATES_MAX } from '../../automaton/automaton.js';
import { levenshteinAutomaton } from '../../automaton/levenshtein.js';
import { regexpAutomaton } from '../../automaton/regexp.js';
import { fetchHits } from '../../fetch/fetch-phase.js';
import { spliceHit } from '../../fetch/hit-json.js';
import type { SearchableShard } from '../../query/context.js';
import { parseFuzziness } from '../../query/term-level/fuzzy.js';
import { readOperators } from '../../query/term-level/patterns.js';
import { compareText, type Suggester, type Suggestion, type SuggestionRequest, wholeText } from '../suggester.js';
import { WORD_LENGTH_MAX } from '../spell-checker.js';
import { BestCompletions, type WantedContext } from './best-completions.js';
import { CompletionField } from './completion-field.js';
import { contextQueries } from './contexts.js';
import { contextPrefix, END, keysOf } from './entry.js';
import { acceptedBy, exactly, type KeyMatcher } from './key-prefixes.js';

interface CompletionOption {
  readonly text: string;
  readonly score: number;
  /** The members of a hit, as JSON. */
  readonly hit: string;
  readonly contexts?: Record<string, string[]>;
}

type Matching = (key: string, checkpoint: () => void) => KeyMatcher;

/** The heaviest entries of a completion field that start as the text does. */
export const completion: Suggester = (request, reader): Suggestion<CompletionOption> => {
  const skipsDuplicates = reader.boolean('skip_duplicates') ?? false;
  const contexts = reader.object('contexts') ?? {};
  const matching = readMatching(request, reader);
  return {
    onShard(search, fetch) {
      const { shard } = search.context;
      const field = completionField(request.field, shard);
      const found = new BestCompletions(shard, {
        field: field.name,
        matchers: keysFor(request, field, shard).map((key) => matching(key, () => shard.checkpoint())),
        contexts: wantedContexts(field, contexts),
        size: Math.max(request.size, request.shardSize),
        skipsDuplicates,
      }).find();
      const ranked = found.map(({ doc, score }) => ({ doc, score, sort: [] }));
      const options = fetchHits(search, fetch, ranked).map((hit, i) => {
        const json = new Splice();
        spliceHit(json, hit);
        const { text, score, context } = found[i];
        return { text, score, hit: json.finish().toString().slice(1, -1), contexts: describeContext(context, field) };
      });
      return [wholeText(request.text, options)];
    },

    reduce(options) {
      options.sort((a, b) => b.score - a.score || compareText(a.text, b.text));
      const firstOfText = new Map(options.toReversed().map((option) => [option.text, option]));
      const kept = options.filter((option) => !skipsDuplicates || firstOfText.get(option.text) === option);
      return kept.slice(0, request.size).map(print);
    },
  };
};

function readMatching({ isRegex }: SuggestionRequest, reader: ObjectReader): Matching {
  const [fuzzy, regex] = [reader.value('fuzzy') ?? false, reader.object('regex')];
  if (isRegex && fuzzy !== false) throw illegalArgument("can not use 'fuzzy' options with 'regex'");
  if (isRegex) return regexMatching(regex ?? {});
  if (regex !== undefined) throw illegalArgument("the 'regex' options need a 'regex' in place of the prefix");
  return fuzzy === false ? exactly : fuzzyMatching(fuzzy === true ? {} : fuzzy);
}

function regexMatching(json: JsonObject): Matching {
  const reader = new ObjectReader('regex', json);
  const operators = readOperators(reader);
  const statesMax = reader.integer('max_determinized_states') ?? STATES_MAX;
  reader.finish();
  return (pattern, checkpoint) => acceptedBy(regexpAutomaton(pattern, { operators, statesMax }), '', checkpoint);
}

function fuzzyMatching(json: Json): Matching {
  const reader = new ObjectReader('fuzzy', json);
  // As in Elasticsearch, AUTO is one edit whatever the length.
  const editsMax = parseFuzziness((reader.string('fuzziness') ?? '1').replace(/^auto.*/i, '1'))(0);
  const transpositions = reader.boolean('transpositions') ?? true;
  const lengthMin = reader.integer('min_length') ?? 3;
  const prefixLength = reader.integer('prefix_length') ?? 1;
  // Edits are always of whole characters.
  reader.boolean('unicode_aware');
  reader.finish();
  return (key, checkpoint) => {
    const isFuzzy = key.length >= lengthMin && key.length <= WORD_LENGTH_MAX;
    const edits = { editsMax: isFuzzy ? editsMax : 0, prefixLength, transpositions };
    return acceptedBy(levenshteinAutomaton(key, edits), key, checkpoint);
  };
}

function completionField(name: string, { mapping }: SearchableShard): CompletionField {
  const field = mapping.field(name);
  if (field instanceof CompletionField) return field;
  if (field === undefined) throw illegalArgument(`no mapping found for field [${name}]`);
  throw illegalArgument(`Field [${name}] is not a completion suggest field`);
}

function keysFor(
  { text, isRegex, analyzer }: SuggestionRequest,
  field: CompletionField,
  shard: SearchableShard,
): string[] {
  if (isRegex) return [text];
  const chosen = analyzer === undefined ? field.searchAnalyzer : shard.mapping.analyzer(analyzer);
  return keysOf(chosen.tokens(text, WORD_LENGTH_MAX), field);
}

function wantedContexts(field: CompletionField, given: JsonObject): WantedContext[] {
  const wanted = Object.entries(given).flatMap(([name, json = null]) => {
    const place = field.placeOfContext(name);
    return contextQueries(field.contexts[place], json).map(({ value, isPrefix, boost }) => {
      const prefix = Buffer.concat([contextPrefix(place, value), Uint8Array.from(isPrefix ? [] : [END])]);
      return { prefix, isOpen: isPrefix, boost };
    });
  });
  if (field.contexts.length === 0) return [{ prefix: Buffer.alloc(0), isOpen: false, boost: 0 }];
  if (wanted.length === 0) throw illegalArgument('Missing mandatory contexts in context query');
  return wanted;
}

function describeContext(context: Buffer, field: CompletionField): CompletionOption['contexts'] {
  if (context.length === 0) return undefined;
  return { [field.contexts[context[0]].name]: [context.toString('utf8', 1, context.length - 1)] };
}

function print({ text, hit, contexts }: CompletionOption): string {
  return `{"text":${JSON.stringify(text)},${hit}${contexts ? `,"contexts":${JSON.stringify(contexts)}` : ''}}`;
}
