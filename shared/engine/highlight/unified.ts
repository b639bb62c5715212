// Scores each passage by BM25, as if the field were a corpus and its passages the documents.
import { Boundaries } from './boundaries.js';
import type { HighlightOptions } from './highlight-spec.js';
import type { Highlighter, Match, MatchedText } from './highlighter.js';
import { markUp, type Span } from './markup.js';
import { passageCutter } from './passages.js';

const K1 = 1.2;
const B = 0.75;
/** The length of a typical sentence. */
const PIVOT = 87;

interface Passage extends Span {
  readonly text: string;
  /** Where it starts among all of the field's values. */
  readonly place: number;
  readonly matches: Match[];
}

export const unified: Highlighter = {
  fragments(values, options) {
    const passages = cutPassages(values, options);
    const count = options.fragmentCount || values.length;
    const best = passages.length > count || options.bestFirst ? choose(passages, count, values, options) : passages;
    return best.map((passage) => markUp(passage.text, passage, passage.matches, options).trim());
  },

  excerptEnd: ({ text }, { noMatchSize }) => new Boundaries(text, 'word').after(noMatchSize),
};

function choose(
  passages: Passage[],
  count: number,
  values: readonly MatchedText[],
  { bestFirst }: HighlightOptions,
): Passage[] {
  const scoreOf = passageScorer(values);
  const scored = passages.map((passage) => ({ passage, score: scoreOf(passage) }));
  scored.sort((a, b) => b.score - a.score || b.passage.place - a.passage.place);
  const best = scored.slice(0, count);
  best.sort((a, b) => (bestFirst ? b.score - a.score : 0) || a.passage.place - b.passage.place);
  return best.map(({ passage }) => passage);
}

function cutPassages(values: readonly MatchedText[], options: HighlightOptions): Passage[] {
  const passages: Passage[] = [];
  let base = 0;
  for (const { text, matches } of values) {
    const cut = matches.length === 0 ? undefined : passageCutter(text, options);
    for (let i = 0; cut !== undefined && i < matches.length;) {
      const { start, end } = cut(matches[i].start);
      const passage = { start, end, text, place: base + start, matches: [matches[i++]] };
      while (i < matches.length && matches[i].start < end) passage.matches.push(matches[i++]);
      passages.push(passage);
    }
    base += text.length + 1;
  }
  return passages;
}

function passageScorer(values: readonly MatchedText[]): (passage: Passage) => number {
  const inField = countByKey(values.flatMap(({ matches }) => matches));
  const fieldLength = values.reduce((sum, { text }) => sum + text.length + 1, -1);
  const passageCount = 1 + fieldLength / PIVOT;

  return ({ start, end, place, matches }) => {
    const lengthNorm = K1 * (1 - B + (B * (end - start)) / PIVOT);
    let score = 0;
    for (const [key, frequency] of countByKey(matches)) {
      const rarity = (K1 + 1) * Math.log(1 + (passageCount + 0.5) / ((inField.get(key) ?? 0) + 0.5));
      score += (rarity * frequency) / (frequency + lengthNorm);
    }
    const earliness = 1 + 1 / Math.log(PIVOT + place);
    return Math.fround(score * earliness);
  };
}

function countByKey(matches: readonly Match[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { key } of matches) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
