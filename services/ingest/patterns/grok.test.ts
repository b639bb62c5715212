import { expect, it } from 'vitest';
import { Grok } from './grok.js';
import { GROK_PATTERNS } from './grok-library.js';

it('compiles every built-in pattern', () => {
  for (const name of GROK_PATTERNS.keys())
    expect(new Grok([`%{${name}:all}`], new Map()).captures[0].field).toBe('all');
});

it('refuses definitions that double at each level', () => {
  const definitions = new Map(
    Array.from({ length: 40 }, (_, n) => [`P${n}`, n === 0 ? 'a' : `%{P${n - 1}}%{P${n - 1}}`]),
  );
  expect(() => new Grok(['%{P39}'], definitions)).toThrow('too large');
});
