import type { Json } from '#shared/json/json.js';
import type { TermSink } from '../indexing/document-sink.js';
import type { Analyzer, CharFilter, Token, TokenFilter, Tokenizer } from './analyzer.js';
import { Passage } from './passage.js';
import { Rewrite } from './rewrite.js';
import { addTerm } from './term-bytes.js';
import { TermMemo } from './term-memo.js';

/** Keeps a phrase from matching across two values. */
export const POSITION_GAP_DEFAULT = 100;

/** The parts of a chain, each a name or a definition. */
export interface Recipe {
  readonly charFilters: readonly Json[];
  /** A normalizer has none. */
  readonly tokenizer?: Json;
  readonly filters: readonly Json[];
}

/** A tokenizer, the filters that its tokens pass through, and those that the text passes through first. */
export class Chain implements Analyzer {
  /** The positions left free between two values, unless their field says otherwise. */
  positionGap = POSITION_GAP_DEFAULT;
  /** Set for a custom chain. */
  readonly recipe?: Recipe;
  private readonly overlaps: boolean;
  private readonly memo?: TermMemo;

  constructor(
    readonly tokenizer: Tokenizer,
    readonly filters: readonly TokenFilter[] = [],
    readonly charFilters: readonly CharFilter[] = [],
  ) {
    this.overlaps = filters.some((filter) => filter.adds === 'overlaps');
    if (filters.length > 1 && filters.every((filter) => filter.isWordByWord)) this.memo = new TermMemo(filters);
  }

  tokens(text: string, countMax = Infinity): Token[] {
    const tokens: Token[] = [];
    for (const token of this.stream(text)) {
      if (tokens.length >= countMax) break;
      if (this.overlaps) token.positionLength = undefined;
      tokens.push(token);
    }
    return tokens;
  }

  index(text: string, sink: TermSink, firstPosition: number): void {
    const { memo } = this;
    const passage = new Passage(text.length);
    for (const token of memo ? this.tokenize(text, passage) : this.stream(text, passage)) {
      const term = memo ? memo.termOf(token.term, passage) : token.term;
      if (term !== null) addTerm(sink, term, firstPosition + token.position);
    }
  }

  stream(text: string, passage = new Passage(text.length)): Iterable<Token> {
    return this.filters.reduce((tokens, filter) => filter(tokens, passage), this.tokenize(text, passage));
  }

  /** Takes the text whole, and applies only the steps that suit a part of a word. */
  normalize(text: string): string {
    const charFilters = this.charFilters.filter((filter) => !filter.needsContext);
    const rewritten = rewritesOf(text, charFilters).at(-1)?.result ?? text;
    return this.filters.reduce((term, filter) => filter.normalize?.(term) ?? term, rewritten);
  }

  private tokenize(text: string, passage: Passage): Iterable<Token> {
    if (this.charFilters.length === 0) return this.tokenizer(text, passage);
    const rewrites = rewritesOf(text, this.charFilters, passage).reverse();
    return withOriginalOffsets(this.tokenizer(rewrites[0].result, passage), rewrites);
  }
}

/** What each of `charFilters` makes of the result of the one before. */
export function rewritesOf(
  text: string,
  charFilters: readonly CharFilter[],
  passage = new Passage(text.length),
): Rewrite[] {
  return charFilters.map((filter) => {
    passage.spend(text.length);
    const rewrite = new Rewrite(text, passage);
    filter(text, rewrite);
    text = rewrite.result;
    return rewrite;
  });
}

function* withOriginalOffsets(tokens: Iterable<Token>, lastFirst: readonly Rewrite[]): Iterable<Token> {
  for (const token of tokens) {
    for (const rewrite of lastFirst) {
      token.startOffset = rewrite.originalOffset(token.startOffset);
      token.endOffset = rewrite.originalOffset(token.endOffset);
    }
    yield token;
  }
}
