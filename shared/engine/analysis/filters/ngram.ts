import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { type GramSizes, gramsOf, readEdgeGramSizes } from '../gram-sizes.js';
import { changingTerms, inSeries, stacking } from './kinds.js';

export const reverseFilter = changingTerms((term) => [...term].reverse().join(''));

/** The grams keep the position and the offsets of their word. */
export function ngramFilter(options: ObjectReader, sizes: GramSizes): TokenFilter {
  const keepsOriginal = options.boolean('preserve_original') ?? false;
  return stacking(function* (term) {
    let isWhole = false;
    for (const [start, end] of gramsOf(term, sizes)) {
      isWhole ||= end - start === term.length;
      yield term.slice(start, end);
    }
    if (keepsOriginal && !isWhole) yield term;
  });
}

export function edgeNgramFilter(options: ObjectReader): TokenFilter {
  // Named without a definition, it gives first letters.
  const isBare = options.remainingKeys().length === 0;
  const filter = ngramFilter(options, isBare ? { min: 1, max: 1, edgeOnly: true } : readEdgeGramSizes(options));
  if (options.choice('side', ['front', 'back']) !== 'back') return filter;
  return inSeries([reverseFilter, filter, reverseFilter]);
}
