// Scripts that put no spaces between words need a dictionary to find them.
import type { Token, Tokenizer } from '../analyzer.js';
import { standardTokenizer } from './standard.js';
import { TOKEN_LENGTH_DEFAULT } from './token-length.js';

/** The words of a run of text, each with its offset in the run. */
export type Segmenter = (run: string) => Iterable<{ readonly segment: string; readonly index: number }>;

/** Bounds the work of one call of a segmenter. */
const RUN_LENGTH_MAX = 4096;

/** Gives the runs of `script`, a character class, to `segmenter`, and all else to the standard tokenizer. */
export function segmentingTokenizer(script: string, segmenter: Segmenter, type: string): Tokenizer {
  const runs = new RegExp(`${script}{1,${RUN_LENGTH_MAX}}|$`, 'gu');
  const standard = standardTokenizer(TOKEN_LENGTH_DEFAULT);
  return function* (text, passage) {
    let position = 0;
    let from = 0;
    const tokenAt = (startOffset: number, term: string, type: string): Token => {
      return { term, position: position++, startOffset, endOffset: startOffset + term.length, type };
    };
    for (const { 0: run, index: runStart } of text.matchAll(runs)) {
      for (const word of standard(text.slice(from, runStart), passage)) {
        yield tokenAt(from + word.startOffset, word.term, word.type);
      }
      if (run === '') return;
      for (const { segment, index } of segmenter(run)) yield tokenAt(runStart + index, segment, type);
      from = runStart + run.length;
    }
  };
}
