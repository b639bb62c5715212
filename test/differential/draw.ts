import type { JsonObject } from '#shared/json/json.js';
import type { Random } from '../bench/random.js';
import { type Corpus, type Entry, wordsOf } from './corpus.js';

/** Makes the body of a query or of an aggregation. */
export type Generator = (draw: Draw) => JsonObject;

/** The choices of one case. Values come from one entry, so that clauses which are combined still tend to match. */
export class Draw {
  readonly entry: Entry;

  constructor(
    readonly random: Random,
    corpus: Corpus,
    /** A query of any type, for use within another. */
    readonly query: (draw: Draw) => JsonObject,
  ) {
    this.entry = random.pick(corpus.entries);
  }

  pick<const Value>(...values: Value[]): Value {
    return this.random.pick(values);
  }

  /** Half the time, nothing. */
  maybe<const Value>(...values: Value[]): Value | undefined {
    return this.random.fraction() < 0.5 ? undefined : this.random.pick(values);
  }

  between(min: number, max: number): number {
    return this.random.between(min, max + 1);
  }

  inner(): JsonObject {
    return this.query(this);
  }

  inners(min: number, max: number): JsonObject[] {
    return Array.from({ length: this.between(min, max) }, () => this.inner());
  }

  /** Different words of the entry's text. */
  words(count: number): string[] {
    return [...new Set(this.random.shuffled(wordsOf(this.entry.body)))].slice(0, count);
  }

  longWord(): string {
    return this.words(4).reduce((a, b) => (b.length > a.length ? b : a));
  }

  /** Words that follow each other there. */
  run(count: number): string[] {
    const words = wordsOf(this.entry.body);
    const first = this.between(0, words.length - count);
    return words.slice(first, first + count);
  }

  misspelt(): string {
    const word = this.longWord();
    const at = this.between(0, word.length - 1);
    return word.slice(0, at) + this.pick('', 'x', `${word[at]}e`) + word.slice(at + 1);
  }

  tag(): string {
    return this.entry.tags[0] ?? 'red';
  }

  daysFromEntry(days: number): string {
    return `${this.entry.when}||${days < 0 ? '' : '+'}${days}d${this.pick('', '/d', '/M')}`;
  }
}
