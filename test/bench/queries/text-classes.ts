import type { JsonObject } from '#shared/json/json.js';
import { text, type Paragraph } from '../corpora/text.js';
import type { Random } from '../random.js';
import type { QueryClass } from './query-class.js';

/** Takes words from one paragraph, if it has suitable ones. */
type WordPicker = (paragraph: Paragraph, random: Random) => string | undefined;

export const textClasses: QueryClass<Paragraph>[] = [
  textClass('term', 'one term', anyWords(1), (body) => ({ query: { term: { body } } })),
  textClass('or', 'OR of 4 words', anyWords(4), (body) => ({ query: { match: { body } } })),
  textClass('and', 'AND of 3 words', anyWords(3), (query) => ({
    query: { match: { body: { query, operator: 'and' } } },
  })),
  textClass('phrase', 'phrase of 3 words', adjacentWords(3), (body) => ({ query: { match_phrase: { body } } })),
  textClass('count', 'exact count of an OR', anyWords(3), (body) => ({
    size: 0,
    track_total_hits: true,
    query: { match: { body } },
  })),
  textClass('prefix', 'prefix', wordStart, (body) => ({ query: { prefix: { body } } })),
  textClass('fuzzy', 'fuzzy', misspeltWord, (body) => ({ query: { fuzzy: { body } } })),
  textClass('highlight', 'OR with highlighting', anyWords(4), (body) => ({
    query: { match: { body } },
    highlight: { fields: { body: {} } },
  })),
];

function textClass(
  name: string,
  title: string,
  pick: WordPicker,
  search: (words: string) => JsonObject,
): QueryClass<Paragraph> {
  return {
    name,
    title,
    source: text,
    draw(corpus, random): JsonObject | undefined {
      const words = pick(corpus.draw(random), random);
      return words === undefined ? undefined : search(words);
    },
  };
}

/** The words in order, with a gap for whatever is not plainly one term: a number, markup, a hyphenated pair. */
function wordsOf(paragraph: Paragraph): (string | undefined)[] {
  return paragraph.body.split(' ').map((chunk) => /^[("]?([a-z]+)[)",.;:]*$/i.exec(chunk)?.[1].toLowerCase());
}

/** Different words, each as likely as it is frequent in the paragraph. */
function anyWords(count: number): WordPicker {
  return (paragraph, random) => {
    const words = [...new Set(random.shuffled(wordsOf(paragraph).filter(Boolean)))];
    return words.length < count ? undefined : words.slice(0, count).join(' ');
  };
}

function adjacentWords(count: number): WordPicker {
  return (paragraph, random) => {
    const words = wordsOf(paragraph);
    const first = random.between(0, words.length);
    const phrase = words.slice(first, first + count).filter(Boolean);
    return phrase.length < count ? undefined : phrase.join(' ');
  };
}

/** The first three to five letters of a longer word. */
function wordStart(paragraph: Paragraph, random: Random): string | undefined {
  const word = random.pick(wordsOf(paragraph));
  const letters = random.between(3, 6);
  return word && word.length > letters ? word.slice(0, letters) : undefined;
}

/** A word of five letters or more, with one of them replaced. */
function misspeltWord(paragraph: Paragraph, random: Random): string | undefined {
  const word = random.pick(wordsOf(paragraph));
  if (word === undefined || word.length < 5) return undefined;
  const at = random.between(0, word.length);
  return word.slice(0, at) + random.pick([...'abcdefghijklmnopqrstuvwxyz']) + word.slice(at + 1);
}
