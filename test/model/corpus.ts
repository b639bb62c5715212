// Seeded documents whose words are as skewed as a language's, so that postings come in every density.
import type { Random } from '../bench/random.js';

export const MAPPING = {
  properties: {
    serial: { type: 'integer' },
    body: { type: 'text' },
    title: { type: 'text', norms: false },
    tag: { type: 'keyword' },
    sold: { type: 'boolean' },
    count: { type: 'long' },
    price: { type: 'double' },
    note: { type: 'object', enabled: false },
  },
};

export type Source = {
  /** Unique, and rising like the time of a log. */
  serial: number;
  body?: string[];
  title?: string[];
  tag?: string[];
  sold?: boolean[];
  count?: number[];
  price?: number[];
  note?: string;
};

export const WORDS = Array.from({ length: 3000 }, (_, rank) => `w${rank}`);
export const TAGS = Array.from({ length: 300 }, (_, rank) => `t${rank}`);

export function randomText(random: Random, wordCount: number): string {
  return Array.from({ length: wordCount }, () => random.popular(WORDS)).join(' ');
}

export function randomSource(random: Random, serial: number): Source {
  const some = <Value>(counts: number[], make: () => Value): Value[] =>
    Array.from({ length: random.pick(counts) }, make);
  // A word for each run of documents leaves the windows before and after it empty.
  const season = `s${Math.floor(serial / 3000)}`;
  return {
    serial,
    body: some([0, 1, 1, 1, 1, 2], () => `${randomText(random, Math.ceil(random.logNormal(12, 1)))} ${season}`),
    title: some([0, 1], () => randomText(random, random.between(1, 5))),
    tag: some([0, 1, 1, 3], () => random.popular(TAGS)),
    sold: some([0, 1, 1], () => random.fraction() < 0.1),
    count: some([0, 1, 1, 2], () => random.between(-50, 50)),
    price: some([0, 1, 1, 1], () => random.between(0, 10_000) / 7),
  };
}
