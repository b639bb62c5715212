import { describe, expect, it, vi } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { TermCursor } from '../segment/terms/term-cursor.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { intersect } from './intersect.js';
import { levenshteinAutomaton } from './levenshtein.js';
import { regexpAutomaton } from './regexp.js';
import { wildcardAutomaton } from './wildcard.js';

const random = new Random(1);
const pick = (items) => items[Math.floor(random.fraction() * items.length)];
const LETTERS = ['a', 'b', 'c', 'é', '鞋', '😀'];
const word = () => Array.from({ length: pick([1, 2, 3, 4, 5, 6]) }, () => pick(LETTERS)).join('');
const terms = [...new Set(Array.from({ length: 3000 }, word))].sort((a, b) => Buffer.from(a).compare(Buffer.from(b)));
const index = new MemoryIndex({ properties: { tag: { type: 'keyword' } } }).addSegment([{ tag: terms }]);

function accepted(automaton) {
  const cursor = index.leaves[0].segment.terms('tag').cursor();
  const found = [];
  intersect(
    automaton,
    cursor,
    () => {},
    () => void found.push(cursor.term().toString()),
  );
  return found;
}

function pattern(depth) {
  if (depth === 0) return pick([...LETTERS, '.', '[a-c]', '[^bé]']);
  const [a, b] = [pattern(depth - 1), pattern(depth - 1)];
  return pick([a + b, a + b, `(${a}|${b})`, `(${a})${pick(['*', '+', '?', '{2}', '{1,3}'])}`]);
}

function distance(a, b, transpositions) {
  const table = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (_, j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const isSwap = transpositions && i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replaced = table[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      table[i][j] = Math.min(
        table[i - 1][j] + 1,
        table[i][j - 1] + 1,
        replaced,
        isSwap ? table[i - 2][j - 2] + 1 : Infinity,
      );
    }
  }
  return table[a.length][b.length];
}

describe('a walk of the dictionary', () => {
  it('takes the terms that a regular expression matches', () => {
    for (let round = 0; round < 100; round++) {
      const source = pattern(3);
      const model = new RegExp(`^(?:${source})$`, 'u');
      expect(accepted(regexpAutomaton(source)), source).toEqual(terms.filter((term) => model.test(term)));
    }
  });

  it('takes the terms within some edits', () => {
    for (let round = 0; round < 30; round++) {
      const [text, editsMax, transpositions] = [word(), pick([0, 1, 2]), pick([true, false])];
      const near = terms.filter((term) => distance([...text], [...term], transpositions) <= editsMax);
      expect(accepted(levenshteinAutomaton(text, { editsMax, transpositions, prefixLength: 0 })), text).toEqual(near);
    }
  });

  it('seeks past the terms that a prefix rules out', () => {
    const moves = [vi.spyOn(TermCursor.prototype, 'next'), vi.spyOn(TermCursor.prototype, 'seek')];
    expect(accepted(wildcardAutomaton('?é鞋*c'))).toEqual(terms.filter((term) => /^.é鞋.*c$/u.test(term)));
    expect(moves[0].mock.calls.length + moves[1].mock.calls.length).toBeLessThan(terms.length / 10);
    vi.restoreAllMocks();
  });
});

describe('a regular expression', () => {
  it.each([
    ['a~(bc)d', ['ad', 'abd'], ['abcd']],
    ['a.*&.*b', ['ab', 'axb'], ['a', 'b']],
    ['<8-112>', ['8', '0099', '112'], ['7', '113', '']],
    ['<08-12>', ['08', '12'], ['8', '012']],
    ['"a.b"@|#', ['a.b', 'a.bc'], ['axb', '']],
    [String.raw`\d[\w.]\S`, ['1_x', '1.x'], ['a_x', '1_ ']],
  ])('%s has the meaning that Lucene gives it', (source, matching, others) => {
    const automaton = regexpAutomaton(source);
    expect([...matching, ...others].filter((text) => automaton.matches(text))).toEqual(matching);
  });

  it('takes an operator that is switched off as a character', () => {
    expect(regexpAutomaton('a&b@', { operators: [] }).matches('a&b@')).toBe(true);
  });

  it.each([
    ['(a', "expected ')'"],
    ['a{2,1}', 'invalid repetition range'],
    ['[ab]*a[ab]{20}', 'Determinizing automaton'],
    ['((a{1,999}){1,999}){1,999}b', 'Determinizing automaton'],
    ['('.repeat(900), 'nested deeper'],
  ])('is refused if it is malformed or too complex (%#)', (source, reason) => {
    expect(() => regexpAutomaton(source)).toThrow(reason);
  });
});
