import type { Automaton } from './automaton.js';
import { Expressions } from './expressions.js';

/** `*` stands for any text and `?` for one character. A backslash takes the next character as it is. */
export function wildcardAutomaton(pattern: string, ignoresCase = false, statesMax?: number): Automaton {
  const make = new Expressions(ignoresCase);
  const parts = Array.from(pattern.matchAll(/\*+|\\?(.)/gsu), ([token, character]) => {
    if (token.startsWith('*')) return make.anything;
    return token === '?' ? make.anyCharacter : make.literal(character);
  });
  return make.compile(make.sequence(parts), statesMax);
}

export function escapeWildcards(text: string): string {
  return text.replaceAll(/[*?\\]/g, '\\$&');
}
