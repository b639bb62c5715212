import { expect, it } from 'vitest';
import { encodeResult } from './result.js';

it('prints more distinct names than it remembers', () => {
  const result = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`${i}.5`, i]));
  expect([encodeResult(result), encodeResult(result)]).toEqual([JSON.stringify(result), JSON.stringify(result)]);
});
