// Savoy's light stemmer.
import { byEnding, type EndingRule, inTurn, replaceEnding } from './rules.js';

const withoutArticle = byEnding([
  [7, 'ият'],
  [6, 'ът|то|те|та|ия'],
  [5, 'ят'],
]);

const PLURALS: readonly EndingRule[] = [
  [7, 'овци', 'о'],
  [7, 'ове'],
  [7, 'еве', 'й'],
  [6, 'ища|та'],
  [6, 'ци', 'к'],
  [6, 'зи', 'г'],
];

function singular(word: string): string {
  const regular = replaceEnding(word, PLURALS);
  if (regular !== undefined) return regular;
  if (word.length > 5 && /е.и$/.test(word)) return word.replace(/е(.)и$/, 'я$1');
  return (
    replaceEnding(word, [
      [5, 'си', 'х'],
      [5, 'и'],
    ]) ?? word
  );
}

const steps = inTurn(
  withoutArticle,
  singular,
  (word) => (word.length > 3 ? word.replace(/[аое]?я?$/, '') : word),
  byEnding([[5, 'ен', 'н']]),
  (word) => (word.length > 5 ? word.replace(/ъ(.)$/, '$1') : word),
);

export function lightBulgarian(word: string): string {
  return word.length < 4 ? word : (replaceEnding(word, [[6, 'ища']]) ?? steps(word));
}
