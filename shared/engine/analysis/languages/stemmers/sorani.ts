import { byEnding, inTurn } from './rules.js';

const withoutPostposition = byEnding([
  [6, 'دا'],
  [5, 'نا', 'ن'],
  [7, 'ەوە'],
]);

const withoutPossessive = byEnding([[7, 'مان|یان|تان']]);

/** The marks of definiteness and number, and the ezafe. */
const withoutInflection = byEnding([
  [7, 'ێکی'],
  [8, 'یەکی'],
  [6, 'ێک'],
  [7, 'یەک|ەکە'],
  [6, 'کە'],
  [8, 'ەکان'],
  [7, 'کان'],
  [8, 'یانی'],
  [7, 'انی|یان'],
  [6, 'ان'],
  [8, 'یانە'],
  [7, 'انە'],
  [6, 'ایە', 'ا'],
  [6, 'ەیە', 'ە'],
  [5, 'ە|ی'],
]);

export const lightSorani = inTurn(withoutPostposition, withoutPossessive, withoutInflection);
