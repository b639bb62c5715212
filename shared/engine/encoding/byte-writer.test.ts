import { expect, it } from 'vitest';
import { ByteWriter } from './byte-writer.js';

it.each([-2, 0, 9, 10, 999, 1000, 2 ** 31 - 1, 2 ** 31, Number.MAX_SAFE_INTEGER])('writes %i in decimal', (value) => {
  const out = new ByteWriter(1);
  out.decimal(value);
  expect(out.view().toString()).toBe(String(value));
});
