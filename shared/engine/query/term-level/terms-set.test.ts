import { expect, test } from 'vitest';
import { MemoryIndex } from '../../testing/memory-index.js';
import { scoreExhaustively } from '../../testing/search.js';

const docs = Array.from({ length: 5000 }, (_, n) => ({
  skills: [...'abcde'].filter((_, bit) => (n >> bit) & 1),
  needs: n % 7 === 0 ? null : n % 5,
}));
const index = new MemoryIndex({ properties: { skills: { type: 'keyword' }, needs: { type: 'integer' } } });
index.addSegment(docs.slice(0, 4500)).addSegment(docs.slice(4500));
const terms = ['a', 'c', 'd', 'z'];
const ask = (options) => scoreExhaustively(index, { terms_set: { skills: { terms, ...options } } });

test.each([
  [{ minimum_should_match_field: 'needs' }, ({ needs }) => needs ?? Infinity],
  [{ minimum_should_match_script: { source: 'params.num_terms - 1' } }, () => 3],
  [{ minimum_should_match: '50%' }, () => 2],
])('with %j scores as a bool does, where a document has enough', (options, demandOf) => {
  const any = scoreExhaustively(index, { bool: { should: terms.map((skills) => ({ term: { skills } })) } });
  const hasEnough = (doc) => doc.skills.filter((skill) => terms.includes(skill)).length >= demandOf(doc);
  expect(ask(options)).toEqual(any.filter(({ doc }) => hasEnough(docs[doc])));
});

test('says what is wrong with its minimum', () => {
  expect(() => ask({})).toThrow('requires exactly one of');
  expect(() => ask({ minimum_should_match_field: 'skills' })).toThrow('must have numbers');
});
