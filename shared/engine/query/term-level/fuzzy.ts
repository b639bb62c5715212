import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { once } from '#shared/runtime/once.js';
import { codePointsOf } from '../../automaton/automaton.js';
import { type Edits, levenshteinAutomaton } from '../../automaton/levenshtein.js';
import { nearWalk } from '../../automaton/near-word.js';
import type { FieldType } from '../../mapping/field-type.js';
import { fieldQuery, type Scope } from '../parser.js';
import { NOTHING, type Query } from '../query.js';
import { normalize, textualField } from './patterns.js';
import { parseRewrite, patternQuery, type Rewrite, type TermPattern } from './rewrite.js';

const EDITS_MAX = 2;
const WORD_LENGTH_MAX = 255;
/** About how many states its automaton grows to. */
const PARTS_PER_CHARACTER = 16;

/** How many edits a word of some length is allowed. */
export type Fuzziness = (length: number) => number;

export interface FuzzyOptions extends Omit<Edits, 'editsMax'> {
  readonly rewrite: Rewrite;
}

/** The queries spell the same options differently. */
type OptionNames = readonly [prefixLength: string, expansions: string, transpositions: string, rewrite: string];

export const fuzzy = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.missing('value');
  const fuzziness = parseFuzziness(options.string('fuzziness') ?? 'AUTO');
  const how = readFuzzyOptions(options, ['prefix_length', 'max_expansions', 'transpositions', 'rewrite']);
  const field = textualField(name, 'fuzzy', scope);
  if (field === undefined) return NOTHING;
  return fuzzyQuery(field, field.analyzer === undefined ? normalize(field, text) : text, fuzziness, how, scope);
});

export function readFuzzyOptions(
  options: ObjectReader,
  [prefix, expansions, swaps, rewrite]: OptionNames,
): FuzzyOptions {
  const prefixLength = options.integer(prefix) ?? 0;
  const size = options.integer(expansions) ?? 50;
  if (prefixLength < 0) throw options.error(`[${prefix}] cannot be negative`);
  if (size <= 0) throw options.error(`[${expansions}] must be positive`);
  return {
    prefixLength,
    transpositions: options.boolean(swaps) ?? true,
    rewrite: parseRewrite(options.string(rewrite)) ?? { scoring: 'blended', size },
  };
}

export function parseFuzziness(text: string): Fuzziness {
  const [auto, low = 3, high = 6] = /^auto(?::(\d+),(\d+))?$/i.exec(text) ?? [];
  if (auto !== undefined) return (length) => Number(length >= Number(low)) + Number(length >= Number(high));
  if (text.trim() === '' || !(Number(text) >= 0)) throw illegalArgument(`fuzziness cannot be [${text}].`);
  return () => Math.min(EDITS_MAX, Math.trunc(Number(text)));
}

export function fuzzyQuery(
  field: FieldType,
  word: string,
  fuzziness: Fuzziness,
  how: FuzzyOptions,
  scope: Scope,
): Query {
  scope.context.checkExpensive('[fuzzy] queries');
  return patternQuery(field, fuzzyPattern(word, fuzziness, how, scope), scope, how.rewrite);
}

export function fuzzyPattern(
  word: string,
  fuzziness: Fuzziness,
  { prefixLength, transpositions }: Omit<Edits, 'editsMax'>,
  { context }: Scope,
): TermPattern {
  const { length } = codePointsOf(word);
  if (length > WORD_LENGTH_MAX) throw illegalArgument(`a fuzzy term may have at most [${WORD_LENGTH_MAX}] characters`);
  context.shard.checkpoint();
  context.reserve(length * PARTS_PER_CHARACTER);
  const editsMax = fuzziness(length);
  const edits = { editsMax, prefixLength, transpositions };
  const automaton = once(() => levenshteinAutomaton(word, edits));
  const walk = nearWalk(word, edits, () => context.shard.checkpoint());
  return {
    notation: `${word}~${editsMax}`,
    key: `fuzzy ${editsMax} ${prefixLength} ${transpositions} ${word}`,
    isRanked: true,
    matches: (term) => automaton().matches(term),
    walk: (cursor, take) =>
      walk(cursor, (distance) => {
        const shorter = Math.min(length, codePointsOf(cursor.term().toString()).length);
        return take(distance === 0 ? 1 : Math.fround(1 - Math.fround(distance / shorter)));
      }),
  };
}
