import type { TermSink } from '../indexing/document-sink.js';
import type { Analyzer, Token, TokenFilter, Tokenizer } from './analyzer.js';
import { addTerm } from './term-bytes.js';

/** A tokenizer, and the filters that its tokens pass through. */
export class Chain implements Analyzer {
  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly filters: readonly TokenFilter[] = [],
  ) {}

  tokens(text: string, countMax = Infinity): Token[] {
    const tokens: Token[] = [];
    for (const token of this.stream(text)) {
      if (tokens.length >= countMax) break;
      tokens.push(token);
    }
    return tokens;
  }

  index(text: string, sink: TermSink, firstPosition: number): void {
    for (const token of this.stream(text)) addTerm(sink, token.term, firstPosition + token.position);
  }

  private stream(text: string): Iterable<Token> {
    return this.filters.reduce((tokens, filter) => filter(tokens), this.tokenizer(text));
  }
}
