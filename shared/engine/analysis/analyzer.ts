import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TermSink } from '../indexing/document-sink.js';

export interface Token {
  term: string;
  /** From 0. Synonyms share one. */
  position: number;
  /** In a graph, the token leads from `position` to `position + positionLength`. 1 if left out. */
  positionLength?: number;
  /** In UTF-16 units of the original text. */
  startOffset: number;
  endOffset: number;
  type: string;
}

export interface Analyzer {
  /** Stops after `countMax` tokens, if that is given. */
  tokens(text: string, countMax?: number): Token[];
  /** Equivalent to adding each of `tokens(text)` to `sink` at `firstPosition + position`, without the objects. */
  index(text: string, sink: TermSink, firstPosition: number): void;
}

export type Tokenizer = (text: string) => Iterable<Token>;

/** May change the tokens that it is given. */
export type TokenFilter = (tokens: Iterable<Token>) => Iterable<Token>;

/** Makes a tokenizer, filter or analyzer. Options that it does not read are refused. */
export type Factory<Component> = (options: ObjectReader) => Component;
