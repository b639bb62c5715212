import type { TermFilter } from '#proto/v1/documents.js';
import { compareText } from '../suggest/suggester.js';
import type { Vocabulary } from '../suggest/vocabulary.js';

export interface CharacteristicTerm {
  readonly field: string;
  readonly term: string;
  readonly score: number;
}

/** The terms of a text with the highest tf-idf, the best first. Each is taken in the field where it is most common. */
export function characteristicTerms(
  frequencies: ReadonlyMap<string, number>,
  vocabularies: readonly Vocabulary[],
  filter: TermFilter,
  docCount: number,
): CharacteristicTerm[] {
  const terms: CharacteristicTerm[] = [];
  for (const [term, frequency] of frequencies) {
    vocabularies[0].shard.checkpoint();
    if (!isWithin(frequency, filter.minTermFrequency, filter.maxTermFrequency)) continue;
    if (!isWithin(term.length, filter.minWordLength, filter.maxWordLength)) continue;
    const docFrequencies = vocabularies.map((vocabulary) => vocabulary.docFrequency(term));
    const docFrequency = Math.max(...docFrequencies);
    if (!isWithin(docFrequency, Math.max(1, filter.minDocFrequency), filter.maxDocFrequency)) continue;
    const idf = Math.fround(Math.log((docCount + 1) / (docFrequency + 1)) + 1);
    const { field } = vocabularies[docFrequencies.indexOf(docFrequency)];
    terms.push({ field, term, score: Math.fround(frequency * idf) });
  }
  return terms.sort((a, b) => b.score - a.score || compareText(a.term, b.term)).slice(0, filter.maxTerms);
}

function isWithin(value: number, min: number, max = Infinity): boolean {
  return value >= min && value <= max;
}
