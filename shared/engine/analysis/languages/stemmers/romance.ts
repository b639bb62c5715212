// Savoy's light stemmers for Spanish, Italian and Portuguese.
import { byCharacter, byEnding, inTurn } from './rules.js';

const unaccented = byCharacter({ àáâä: 'a', òóôö: 'o', èéêë: 'e', ùúûü: 'u', ìíîï: 'i' });

export const withoutPortugueseMarks = inTurn(unaccented, byCharacter({ ã: 'a', õ: 'o', ç: 'c' }));

const MARKED_SUFFIXES = 'ação ações ução uções ência ências ância ável ível ão ávamos íamos ássemos êssemos íssemos';

/** Gives a bare Portuguese word back the accents by which Snowball knows its suffix. */
export const withMarkedSuffix = byEnding(
  MARKED_SUFFIXES.split(' ').map((suffix) => [0, withoutPortugueseMarks(suffix), suffix]),
);

const withoutSpanishEnding = byEnding([
  [0, 'eses', 'es'],
  [0, 'ces', 'z'],
  [0, 'os|as|es|o|a|e'],
]);

export function lightSpanish(word: string): string {
  return word.length < 5 ? word : withoutSpanishEnding(unaccented(word));
}

export function lightItalian(word: string): string {
  return word.length < 6 ? word : unaccented(word).replace(/([ih]?[ei]|i?[ao])$/, '');
}

const portugueseSingular = byEnding([
  [5, 'res', 'r'],
  [5, 'ses', 's'],
  [5, 'les', 'l'],
  [5, 'zes', 'z'],
  [4, 'ns', 'm'],
  [5, 'eis|éis', 'el'],
  [5, 'ais', 'al'],
  [5, 'óis', 'ol'],
  [5, 'is', 'il'],
  [4, 'ões|ães', 'ão'],
  [7, 'mente'],
  [4, 's'],
]);

const portugueseSteps = inTurn(
  portugueseSingular,
  // Other feminine endings differ only in the last vowel, which goes next.
  byEnding([
    [7, 'ona', 'ão'],
    [7, 'ora', 'or'],
    [7, 'esa', 'ês'],
  ]),
  byEnding([[5, 'e|a|o']]),
  withoutPortugueseMarks,
);

export function lightPortuguese(word: string): string {
  return word.length < 4 ? word : portugueseSteps(word);
}
