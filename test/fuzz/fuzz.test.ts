import { expect, it, onTestFinished } from 'vitest';
import { Fuzzer } from './fuzzer.js';
import { TARGETS } from './targets.js';

const CASES = 600;

it('answers spoilt requests without a 500, a hang or a crash', async () => {
  const fuzzer = await Fuzzer.start();
  onTestFinished(() => fuzzer.node.dispose());
  const outcomes = [];
  for (let number = 1; number <= CASES; number++) outcomes.push(await fuzzer.run(number));
  expect(outcomes.flatMap(({ fault }) => fault ?? [])).toEqual([]);
  // A target whose every request is refused has stopped reaching its parser.
  const reached = new Set(outcomes.filter(({ isAccepted }) => isAccepted).map(({ target }) => target));
  expect(reached.size).toBe(TARGETS.length);
});
