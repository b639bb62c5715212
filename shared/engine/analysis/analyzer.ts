import type { TermSink } from '../indexing/document-sink.js';
import type { Passage } from './passage.js';
import type { Rewrite } from './rewrite.js';

export interface Token {
  term: string;
  /** From 0, and never less than that of the token before. Synonyms share one. */
  position: number;
  /** In a graph, the token leads from `position` to `position + positionLength`. 1 if left out. */
  positionLength?: number;
  /** In UTF-16 units of the original text. */
  startOffset: number;
  endOffset: number;
  type: string;
  /** Stemmers leave the term as it is. */
  keyword?: boolean;
}

export interface Analyzer {
  /** Stops after `countMax` tokens, if that is given. */
  tokens(text: string, countMax?: number): Token[];
  /** Equivalent to adding each of `tokens(text)` to `sink` at `firstPosition + position`, without the objects. */
  index(text: string, sink: TermSink, firstPosition: number): void;
}

/** Says what is to be replaced in `text`, from left to right. */
export interface CharFilter {
  (text: string, rewrite: Rewrite): void;
  /** It needs more than a word to work on, so a normalizer cannot use it. */
  readonly needsContext?: boolean;
}

export type Tokenizer = (text: string, passage: Passage) => Iterable<Token>;

/** May change the tokens that it is given, and those that it has passed on may have been changed. */
export interface TokenFilter {
  (tokens: Iterable<Token>, passage: Passage): Iterable<Token>;
  /** Set if it works on a part of a word as on the whole. Normalizers, and prefix or fuzzy queries, use only those. */
  readonly normalize?: (term: string) => string;
  /** Set if it changes or drops each token by its term alone, so that the outcome can be remembered. */
  readonly isWordByWord?: boolean;
  /** Set if it marks keywords or spares them. */
  readonly heedsKeywords?: boolean;
  /**
   * Set if it adds tokens. `alternatives` are paths that a query chooses between. `overlaps` cover the same words in
   * so many ways that a query must not walk them.
   */
  readonly adds?: 'alternatives' | 'overlaps';
}
