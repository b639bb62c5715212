// Filters that ask a script about each token.
import type { ObjectReader } from '#shared/json/object-reader.js';
import { compileScript, parseScript } from '#shared/script/index.js';
import type { Token, TokenFilter } from '../analyzer.js';
import type { FilterContext } from '../factory.js';
import { readList } from '../options.js';
import type { Passage } from '../passage.js';
import { adding, keeping } from './kinds.js';

/** Makes the predicate for one text, which is to be asked about every token in order. */
type Predicates = (passage: Passage) => (token: Token) => boolean;

export function predicateFilter(options: ObjectReader): TokenFilter {
  const predicateFor = readPredicate(options);
  return (tokens, passage) => keeping(predicateFor(passage))(tokens, passage);
}

/** Applies other filters to the tokens that the script picks, to each by itself. */
export function conditionFilter(options: ObjectReader, context: FilterContext): TokenFilter {
  const predicateFor = readPredicate(options);
  const filter = context.filters(readList(options, 'filter') ?? options.missing('filter'));
  return adding(filter.adds, function* (tokens, passage) {
    const applies = predicateFor(passage);
    let shift = 0;
    for (const token of tokens) {
      const position = token.position + shift;
      const results = applies(token) ? passage.aside(filter, token) : [Object.assign(token, { position: 0 })];
      shift += results.at(-1)?.position ?? 0;
      for (const result of results) yield Object.assign(result, { position: position + result.position });
    }
  });
}

/** What a run costs, and what each of its checkpoints does, so that a slow script cannot be run for every token. */
const RUN_COST = 100;
const CHECKPOINT_COST = 10_000;

function readPredicate(options: ObjectReader): Predicates {
  let running: Passage | undefined;
  const spec = parseScript(options.value('script') ?? options.missing('script'));
  const script = compileScript(spec, () => running?.spend(CHECKPOINT_COST));
  return (passage) => {
    let previous = -1;
    return ({ term, position, positionLength = 1, startOffset, endOffset, type, keyword = false }) => {
      const positionIncrement = position - previous;
      previous = position;
      (running = passage).spend(RUN_COST);
      const token = { term, position, positionIncrement, positionLength, startOffset, endOffset, type, keyword };
      const verdict = script.run({ token });
      if (typeof verdict !== 'boolean') throw options.error('[script] must return a boolean');
      return verdict;
    };
  };
}
