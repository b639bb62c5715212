import type { Token } from '../analysis/analyzer.js';
import type { HighlightOptions } from './highlight-spec.js';

/** A token that the query looks for. */
export interface Match {
  readonly start: number;
  readonly end: number;
  /** Matches with one key are the same word to a scorer: a term, or all that one pattern accepts. */
  readonly key: string;
  readonly boost: number;
  /** Which of the things that the query looks for it belongs to, from 0. */
  readonly clause: number;
  readonly position: number;
  /** In a phrase, it does not stand first. */
  readonly continuesPhrase: boolean;
}

/** One value of a field. */
export interface MatchedText {
  readonly text: string;
  readonly tokens: readonly Token[];
  /** By ascending offset. They may overlap. */
  readonly matches: readonly Match[];
}

/** Cuts a field's values into fragments, and marks their matches. */
export interface Highlighter {
  /** Some value has a match. */
  fragments(values: readonly MatchedText[], options: HighlightOptions): string[];
  /** Where the excerpt of a value without matches ends. */
  excerptEnd(value: MatchedText, options: HighlightOptions): number;
}
