import type { TermSink } from '../indexing/document-sink.js';

export interface Token {
  term: string;
  /** From 0. Synonyms share one. */
  position: number;
  /** In UTF-16 units of the original text. */
  startOffset: number;
  endOffset: number;
  type: string;
}

export interface Analyzer {
  tokens(text: string): Token[];
  /** Equivalent to adding each of `tokens(text)` to `sink` at `firstPosition + position`, without the objects. */
  index(text: string, sink: TermSink, firstPosition: number): void;
}
