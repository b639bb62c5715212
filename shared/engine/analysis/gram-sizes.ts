import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Settings } from '#shared/settings/setting.js';
import { readCount } from './options.js';
import { analysisLimits } from './settings.js';

/** In code points. */
export interface GramSizes {
  readonly min: number;
  readonly max: number;
  /** Grams start only where the word does. */
  readonly edgeOnly: boolean;
}

export function readEdgeGramSizes(options: ObjectReader): GramSizes {
  const [min, max] = [readCount(options, 'min_gram', 1), readCount(options, 'max_gram', 2)];
  if (min > max) throw illegalArgument('minGram must not be greater than maxGram');
  return { min, max, edgeOnly: true };
}

export function readGramSizes(options: ObjectReader, settings: Settings): GramSizes {
  const { min, max } = readEdgeGramSizes(options);
  const allowed = settings.get(analysisLimits.ngramDifferenceMax);
  if (max - min <= allowed) return { min, max, edgeOnly: false };
  throw illegalArgument(
    `The difference between max_gram and min_gram in NGram Tokenizer must be less than or equal to: [${allowed}] ` +
      `but was [${max - min}]. This limit can be set by changing the [index.max_ngram_diff] index level setting.`,
  );
}

/** The start and end of each gram of `word`: by their starts, and the shorter first. */
export function* gramsOf(word: string, { min, max, edgeOnly }: GramSizes): Iterable<[number, number]> {
  const after = (at: number): number => at + ((word.codePointAt(at) as number) > 0xffff ? 2 : 1);
  for (let start = 0; start + min <= word.length; start = after(start)) {
    for (let size = 1, end = start; size <= max && end < word.length; size++) {
      end = after(end);
      if (size >= min) yield [start, end];
    }
    if (edgeOnly) return;
  }
}
