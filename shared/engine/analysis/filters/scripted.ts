// Filters that ask a script about each token.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import type { FilterContext } from '../factory.js';
import { readList } from '../options.js';
import { adding, keeping } from './kinds.js';
import { readTokenPredicate } from './token-script.js';

export function predicateFilter(options: ObjectReader): TokenFilter {
  const predicateFor = readTokenPredicate(options);
  return (tokens, passage) => keeping(predicateFor(passage))(tokens, passage);
}

/** Applies other filters to the tokens that the script picks, to each by itself. */
export function conditionFilter(options: ObjectReader, context: FilterContext): TokenFilter {
  const predicateFor = readTokenPredicate(options);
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
