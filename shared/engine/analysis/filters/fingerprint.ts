import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { readCharacter, readCount } from '../options.js';
import { holdAll } from '../passage.js';

/** One token of all the distinct terms, in order. */
export function fingerprintFilter(options: ObjectReader): TokenFilter {
  const separator = readCharacter(options, 'separator', ' ');
  const lengthMax = readCount(options, 'max_output_size', 255);
  return (tokens, passage) => {
    const terms = new Set(holdAll(tokens).map((token) => token.term));
    const term = [...terms].sort().join(separator);
    if (terms.size === 0 || term.length > lengthMax) return [];
    return [{ term, position: 0, startOffset: 0, endOffset: passage.textLength, type: 'fingerprint' }];
  };
}
