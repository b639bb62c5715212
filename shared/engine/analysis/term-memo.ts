import type { Token, TokenFilter } from './analyzer.js';
import type { Passage } from './passage.js';

const WORDS_MAX = 100_000;
/** V8 keeps a longer substring as a view, which would keep its whole document alive. */
const WORD_LENGTH_MAX = 12;
const TERM_LENGTH_MAX = 64;

/** What filters that work word by word make of each word. Most of any text is a few thousand short ones. */
export class TermMemo {
  private readonly terms = new Map<string, string | null>();

  constructor(private readonly filters: readonly TokenFilter[]) {}

  /** Null if the word is dropped. */
  termOf(word: string, passage: Passage): string | null {
    let term = this.terms.get(word);
    if (term !== undefined) return term;
    term = this.filter(word, passage);
    if (this.terms.size >= WORDS_MAX) this.terms.clear();
    if (word.length <= WORD_LENGTH_MAX && (term?.length ?? 0) <= TERM_LENGTH_MAX) this.terms.set(word, term);
    return term;
  }

  private filter(word: string, passage: Passage): string | null {
    const alone: Iterable<Token> = [{ term: word, position: 0, startOffset: 0, endOffset: word.length, type: 'word' }];
    const [token] = this.filters.reduce((tokens, filter) => filter(tokens, passage), alone);
    return token === undefined ? null : token.term;
  }
}
