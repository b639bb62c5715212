import type { ObjectReader } from '#shared/json/object-reader.js';

/** Java's white space, which leaves out the spaces that do not break. */
export const WHITESPACE = String.raw`\t-\r\x1c-\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000`;

const CLASSES = new Map([
  ['letter', String.raw`\p{L}`],
  ['digit', String.raw`\p{Nd}`],
  ['whitespace', WHITESPACE],
  ['punctuation', String.raw`\p{P}`],
  ['symbol', String.raw`\p{S}`],
]);

/** This and `literally` give the inside of a regular expression's brackets. */
export function namedClass(name: string, options: ObjectReader): string {
  const members = CLASSES.get(name.trim().toLowerCase());
  if (members === undefined)
    throw options.error(`Unknown token type: '${name}', must be one of [${[...CLASSES.keys()].join(', ')}]`);
  return members;
}

export function literally(characters: string): string {
  return Array.from(characters, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join('');
}
