import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../../analyzer.js';
import type { FilterContext } from '../../factory.js';
import { readCount } from '../../options.js';
import { holdAll, type Passage } from '../../passage.js';
import { analysisLimits } from '../../settings.js';
import { adding } from '../kinds.js';

export interface Shingling {
  readonly min: number;
  readonly max: number;
  readonly unigrams: boolean;
  /** Where the text is too short for any shingle. */
  readonly unigramsIfAlone: boolean;
  readonly separator: string;
  /** Stands for a word that was dropped. */
  readonly filler: string;
}

const FILLER_TYPE = 'filler';

export function readShingleFilter(options: ObjectReader, { settings }: FilterContext): TokenFilter {
  const min = readCount(options, 'min_shingle_size', 2, 2);
  const max = readCount(options, 'max_shingle_size', 2, min);
  const unigrams = options.boolean('output_unigrams') ?? true;
  const [difference, allowed] = [max - min + Number(unigrams), settings.get(analysisLimits.shingleDifferenceMax)];
  if (difference > allowed) {
    throw illegalArgument(
      'In Shingle TokenFilter the difference between max_shingle_size and min_shingle_size (and +1 if outputting ' +
        `unigrams) must be less than or equal to: [${allowed}] but was [${difference}]. ` +
        'This limit can be set by changing the [index.max_shingle_diff] index level setting.',
    );
  }
  return shingleFilter({
    min,
    max,
    unigrams,
    unigramsIfAlone: options.boolean('output_unigrams_if_no_shingles') ?? false,
    separator: options.string('token_separator') ?? ' ',
    filler: options.string('filler_token') ?? '_',
  });
}

/** Joins neighbouring words. */
export function shingleFilter(shingling: Shingling): TokenFilter {
  return adding('overlaps', function* (tokens, passage) {
    const words = holdAll(withFillers(tokens, shingling, passage));
    const unigrams = shingling.unigrams || (shingling.unigramsIfAlone && words.length < shingling.min);
    let position = 0;
    for (const [start, word] of words.entries()) {
      const found = shinglesFrom(words, start, shingling, passage);
      if (unigrams && word.type !== FILLER_TYPE) found.unshift(word);
      for (const token of found) yield Object.assign(token, { position });
      if (found.length > 0) position++;
    }
  });
}

function shinglesFrom(words: readonly Token[], start: number, shingling: Shingling, passage: Passage): Token[] {
  const shingles = [];
  for (let size = shingling.min; size <= shingling.max && start + size <= words.length; size++) {
    const parts = words.slice(start, start + size);
    passage.spend(size);
    if (parts.every(({ type }) => type === FILLER_TYPE)) continue;
    const shingle = passage.derive(parts[0], parts.map(({ term }) => term).join(shingling.separator));
    const positionLength = shingling.unigrams ? size : size - shingling.min + 1;
    shingles.push(Object.assign(shingle, { type: 'shingle', endOffset: parts[size - 1].endOffset, positionLength }));
  }
  return shingles;
}

function* withFillers(tokens: Iterable<Token>, { max, filler }: Shingling, passage: Passage): Iterable<Token> {
  function* fillers(count: number, offset: number): Iterable<Token> {
    for (let i = 0; i < Math.min(count, max - 1); i++) {
      yield { term: filler, position: 0, startOffset: offset, endOffset: offset, type: FILLER_TYPE };
    }
  }
  let previous = -1;
  for (const token of tokens) {
    yield* fillers(token.position - previous - 1, token.startOffset);
    previous = token.position;
    yield token;
  }
  yield* fillers(passage.trailingGap, passage.textLength);
}
