import fc from 'fast-check';
import { expect, it } from 'vitest';
import { wildcardMatcher } from './wildcard.js';

it('matches as the equivalent regular expression does', () => {
  const over = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const agrees = (pattern, text) => {
    const regex = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`);
    expect(wildcardMatcher(pattern)(text)).toBe(regex.test(text));
  };
  fc.assert(fc.property(over('a', '.', '*'), over('a', 'b', '.'), agrees), { seed: 1, numRuns: 5000 });
});
