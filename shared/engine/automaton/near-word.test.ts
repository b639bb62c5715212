import { expect, it } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { intersect } from './intersect.js';
import { editsOf, levenshteinAutomaton } from './levenshtein.js';
import { nearWalk } from './near-word.js';

const random = new Random(1);
const upTo = (length) => Array.from({ length }, (_, i) => i);
const nothing = () => {};

it.each([
  ['ASCII', [...'abcdefgh'], [''], 20_000],
  ['characters of every length', [...'abzéж€😀'], [''], 3000],
  ['long words', [...'abc'], ['x'.repeat(24), 'y'.repeat(200)], 3000],
])('finds what the automaton finds, in %s', (_, letters, stems, count) => {
  const draw = () =>
    random.pick(stems) +
    upTo(random.between(0, 9))
      .map(() => random.pick(letters))
      .join('');
  const index = new MemoryIndex({ properties: { word: { type: 'keyword' } } });
  const [{ segment }] = index.addSegment(upTo(count / 100).map(() => ({ word: upTo(100).map(draw) }))).leaves;
  const terms = segment.terms('word');
  let total = 0;
  for (let round = 0; round < 100; round++) {
    const word = draw();
    const edits = { editsMax: round % 3, prefixLength: random.pick([0, 0, 1, 3, 40]), transpositions: round % 4 > 0 };
    const [cursor, found, expected] = [terms.cursor(), [], []];
    nearWalk(word, edits, nothing)(cursor, (distance) => void found.push(`${cursor.term()} ${distance}`));
    const automaton = levenshteinAutomaton(word, edits);
    intersect(
      automaton,
      cursor,
      nothing,
      (state) => void expected.push(`${cursor.term()} ${editsOf(automaton.stateAt(state))}`),
    );
    expect(found, `${word} ${JSON.stringify(edits)}`).toEqual(expected);
    total += found.length;
  }
  expect(total).toBeGreaterThan(100);
});
