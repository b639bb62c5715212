// Dolamic and Savoy's light stemmer.
import { byEnding, inTurn, replaceEnding } from './rules.js';

const withoutCase = byEnding([
  [8, 'atech'],
  [7, 'ětem|etem|atům'],
  [6, 'ech|ich|ích|ého|ěmi|emi|ému|ěte|ete|ěti|eti|ího|iho|ími|ímu|imu|ách|ata|aty|ých|ama|ami|ové|ovi|ými'],
  [5, 'em|es|ém|ím|ům|at|ám|os|us|ým|mi|ou'],
  [4, 'a|e|i|o|u|ů|y|á|é|í|ý|ě'],
]);

/** Undoes the changes that endings make to a stem. */
function unsoftened(stem: string): string {
  const hardened = replaceEnding(stem, [
    [0, 'čt', 'ck'],
    [0, 'št', 'sk'],
    [0, 'c|č', 'k'],
    [0, 'z|ž', 'h'],
  ]);
  if (hardened !== undefined) return hardened;
  if (stem.at(-2) === 'e') return stem.slice(0, -2) + stem.slice(-1);
  return stem.replace(/(?<=.)ů(?=.$)/, 'o');
}

export const lightCzech = inTurn(withoutCase, byEnding([[6, 'ov|in|ův']]), unsoftened);
