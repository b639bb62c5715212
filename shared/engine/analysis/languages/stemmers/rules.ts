// Light stemmers are mostly tables of endings and of characters.
import type { TermChange } from '../../filters/kinds.js';

/** In a word of at least `lengthMin` characters, `ending` gives way to `replacement`. It may list several, with `|`. */
export type EndingRule = readonly [lengthMin: number, ending: string, replacement?: string];

/** Applies the first rule that fits. Undefined if none does. */
export function replaceEnding(word: string, rules: readonly EndingRule[]): string | undefined {
  for (const [lengthMin, endings, replacement = ''] of rules) {
    const ending = word.length < lengthMin ? undefined : endings.split('|').find((each) => word.endsWith(each));
    if (ending !== undefined) return word.slice(0, -ending.length) + replacement;
  }
  return undefined;
}

/** The same, but a word that no rule fits stays. */
export function byEnding(rules: readonly EndingRule[]): TermChange {
  return (word) => replaceEnding(word, rules) ?? word;
}

/** Each character of a key becomes that key's value. */
export function byCharacter(table: Readonly<Record<string, string>>): TermChange {
  const replacements = new Map(
    Object.entries(table).flatMap(([keys, to]) => Array.from(keys, (key) => [key, to] as const)),
  );
  return (word) => {
    let result = '';
    for (const character of word) result += replacements.get(character) ?? character;
    return result;
  };
}

export function inTurn(...steps: TermChange[]): TermChange {
  return (word) => steps.reduce((changed, step) => step(changed), word);
}
