// Savoy's stemmers.
import { byCharacter, byEnding, inTurn, replaceEnding } from './rules.js';

/** The letters that `s` and `st` are endings after. */
const BEFORE_S = /(?<=[bdfghklmnt])s$/;
const BEFORE_ST = /(?<=[bdfghklmnt])st$/;

export const lightGerman = inTurn(
  byCharacter({ äàáâ: 'a', öòóô: 'o', ïìíî: 'i', üùúû: 'u' }),
  (word) =>
    replaceEnding(word, [
      [6, 'ern'],
      [5, 'em|en|er|es'],
      [4, 'e'],
    ]) ?? (word.length > 3 ? word.replace(BEFORE_S, '') : word),
  (word) =>
    replaceEnding(word, [
      [6, 'est'],
      [5, 'er|en'],
    ]) ?? (word.length > 4 ? word.replace(BEFORE_ST, '') : word),
);

const minimalSteps = inTurn(
  byCharacter({ ä: 'a', ö: 'o', ü: 'u' }),
  byEnding([
    [7, 'nen'],
    [6, 'en|se|es|er'],
    [5, 'n|e|s|r'],
  ]),
);

export function minimalGerman(word: string): string {
  return word.length < 5 ? word : minimalSteps(word);
}
