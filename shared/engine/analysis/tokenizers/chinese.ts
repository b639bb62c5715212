// Chinese words, by Jieba's dictionary.
import type { Tokenizer } from '../analyzer.js';
import { lazyLibrary, once } from '../library.js';
import { segmentingTokenizer } from './segmenting.js';

interface Word {
  readonly segment: string;
  readonly index: number;
}

const HAN = String.raw`\p{sc=Han}`;
const binding = lazyLibrary<typeof import('@node-rs/jieba')>('@node-rs/jieba');
const dictionary = lazyLibrary<{ dict: Uint8Array }>('@node-rs/jieba/dict');
const jieba = once(() => binding().Jieba.withDict(dictionary().dict));

/** The likeliest reading. Characters that are in no word of the dictionary may be guessed to form one. */
export function smartChineseTokenizer(): Tokenizer {
  return segmentingTokenizer(HAN, (run) => inSequence(jieba().cut(run, true)), 'word');
}

/** The likeliest reading without guesses, so that `allWordsTokenizer` has each of its words too. */
export function likeliestWordsTokenizer(): Tokenizer {
  return segmentingTokenizer(HAN, (run) => inSequence(jieba().cut(run, false)), 'CN_WORD');
}

/** Every word of the dictionary that the text contains, and every character. */
export function allWordsTokenizer(): Tokenizer {
  return segmentingTokenizer(HAN, allWords, 'CN_WORD');
}

function* inSequence(segments: readonly string[]): Iterable<Word> {
  let index = 0;
  for (const segment of segments) {
    yield { segment, index };
    index += segment.length;
  }
}

/** Jieba says which words there are, but not where. Of those with one start, the longest comes first. */
function* allWords(run: string): Iterable<Word> {
  const words = new Set(jieba().cutAll(run));
  const lengthMax = Math.max(...Array.from(words, (word) => word.length));
  let index = 0;
  for (const character of run) {
    for (let end = Math.min(index + lengthMax, run.length); end > index + character.length; end--) {
      const segment = run.slice(index, end);
      if (words.has(segment)) yield { segment, index };
    }
    yield { segment: character, index };
    index += character.length;
  }
}
