// Savoy's stemmers.
import { byCharacter, byEnding, type EndingRule, inTurn, replaceEnding } from './rules.js';

const singular = inTurn(
  (word) => (word.length > 5 ? word.replace(/(?<!e)aux$/, 'al').replace(/x$/, '') : word),
  byEnding([[4, 'x']]),
  byEnding([[4, 's']]),
);

const VERBS_AND_AGENTS: readonly EndingRule[] = [
  [10, 'issement', 'ir'],
  [9, 'issant', 'ir'],
  [8, 'ivement', 'if'],
  [7, 'ement', 'e'],
  [12, 'ficatrice', 'fier'],
  [11, 'ficateur', 'fier'],
  [10, 'catrice', 'quer'],
  [9, 'cateur', 'quer'],
  [9, 'atrice', 'er'],
  [8, 'ateur', 'er'],
];
const masculineAgent = byEnding([[7, 'trice', 'teur']]);
const ADJECTIVES: readonly EndingRule[] = [
  [6, 'ième'],
  [8, 'teuse', 'ter'],
  [7, 'teur', 'ter'],
  [6, 'euse', 'eu'],
  [9, 'ère', 'er'],
  [8, 'ive', 'if'],
  [5, 'folle', 'fou'],
  [5, 'molle', 'mou'],
  [10, 'nnelle|nnel', 'n'],
];
const withoutNounEnding = inTurn(
  byEnding([
    [5, 'ète', 'et'],
    [9, 'ique'],
  ]),
  byEnding([
    [9, 'esse', 'e'],
    [8, 'inage', 'in'],
    [13, 'ualisation', 'uel'],
    [10, 'isation|isateur'],
    [9, 'ation|ition'],
  ]),
);

function withoutSuffix(word: string): string {
  const masculine = masculineAgent(word);
  return replaceEnding(word, VERBS_AND_AGENTS) ?? replaceEnding(masculine, ADJECTIVES) ?? withoutNounEnding(masculine);
}

const unaccented = byCharacter({ àáâ: 'a', ô: 'o', èéê: 'e', ùû: 'u', î: 'i', ç: 'c' });
const singleLastLetter = (word: string): string => word.replace(/(\p{L})\1$/u, '$1');

export const lightFrench = inTurn(
  singular,
  withoutSuffix,
  (word) => (word.length > 4 ? unaccented(word).replace(/(\p{L})\1+/gu, '$1') : word),
  byEnding([[5, 'ie']]),
  (word) => (word.length > 4 ? singleLastLetter(word.replace(/e{0,2}r?$/, '')) : word),
);

export function minimalFrench(word: string): string {
  if (word.length < 6) return word;
  if (word.endsWith('x')) return word.replace(/aux$/, 'al').replace(/x$/, '');
  return singleLastLetter(word.replace(/é?e?r?s?$/, ''));
}
