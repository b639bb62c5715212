import { lowerCase } from './lowercase.js';

export function wordMatcher(words: readonly string[], ignoreCase = false): (term: string) => boolean {
  const set = new Set(ignoreCase ? words.map(lowerCase) : words);
  return ignoreCase ? (term) => set.has(lowerCase(term)) : (term) => set.has(term);
}
