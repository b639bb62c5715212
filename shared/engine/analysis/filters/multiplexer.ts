import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import type { FilterContext } from '../factory.js';
import { commaSeparated } from '../options.js';
import { adding, inSeries } from './kinds.js';
import { removeDuplicates } from './selection.js';

/** Sends each token down several branches, and stacks what comes out. */
export function multiplexerFilter(options: ObjectReader, context: FilterContext): TokenFilter {
  const branches = (options.strings('filters') ?? []).map((names) => context.filters(commaSeparated(names)));
  if (options.boolean('preserve_original') ?? true) branches.unshift(inSeries([]));
  const branch: TokenFilter = function* (tokens, passage) {
    for (const token of tokens) {
      for (const filter of branches) {
        for (const result of passage.aside(filter, passage.derive(token, token.term))) {
          yield Object.assign(result, { position: token.position });
        }
      }
    }
  };
  return adding('alternatives', inSeries([branch, removeDuplicates]));
}
