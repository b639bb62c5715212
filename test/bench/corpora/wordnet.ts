import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A set of synonyms with their one meaning. */
export interface Synset {
  readonly id: string;
  readonly words: string[];
  readonly partOfSpeech: string;
  /** How many links lead from here to other synsets. */
  readonly links: number;
  /** The definition, then any examples in quotes. */
  readonly gloss: string;
}

const PARTS_OF_SPEECH = { noun: 'noun', verb: 'verb', adj: 'adjective', adv: 'adverb' };

/** Reads the `data.*` files of a WordNet database, whose format wndb(5) describes. */
export function* readSynsets(folder: string): Generator<Synset> {
  for (const [extension, partOfSpeech] of Object.entries(PARTS_OF_SPEECH)) {
    for (const line of readFileSync(join(folder, `data.${extension}`), 'utf8').split('\n')) {
      // The licence at the top of each file is indented.
      if (/^\d/.test(line)) yield parseSynset(line, partOfSpeech);
    }
  }
}

/** `offset category type wordCount (word senseId)... linkCount ... | gloss`, with the word count in hexadecimal. */
export function parseSynset(line: string, partOfSpeech: string): Synset {
  const bar = line.indexOf('|');
  const [offset, , , wordCountHex, ...rest] = line.slice(0, bar).split(' ');
  const wordCount = parseInt(wordCountHex, 16);
  return {
    id: `${partOfSpeech}-${offset}`,
    words: Array.from({ length: wordCount }, (_, i) => spelling(rest[2 * i])),
    partOfSpeech,
    links: Number(rest[2 * wordCount]),
    gloss: line.slice(bar + 1).trim(),
  };
}

/** Underscores stand for spaces, and an adjective may end in a marker of its position, such as `(p)`. */
function spelling(word: string): string {
  return word.replaceAll('_', ' ').replace(/\(\w+\)$/, '');
}
