import { expect, it } from 'vitest';
import { isInterruptible } from './interruptible.js';

const script = { script: { script: 'true' } };
const judge = (body, filter, settings = '{}') =>
  isInterruptible(JSON.stringify(body), filter && JSON.stringify(filter), settings);

it.each([
  {},
  { query: { bool: { must: { match: { a: 'b' } }, filter: [{ range: { n: { gt: 1 } } }] } }, size: 20 },
  { sort: ['_score', { at: 'desc' }, { n: { order: 'asc' } }], highlight: { fields: { a: {} } } },
  { aggs: { days: { date_histogram: { field: 'at' }, aggs: { sent: { sum: { field: 'n' } } } } } },
])('takes %j', (body) => expect(judge(body)).toBe(true));

it.each([
  { query: { regexp: { a: '(a*)*b' } } },
  { query: { bool: { must_not: [{ constant_score: { filter: script } }] } } },
  { size: 5000 },
  { sort: { _script: { ...script, type: 'number' } } },
  { highlight: { fields: { a: { highlight_query: script } } } },
  { aggs: { days: { date_histogram: { field: 'at' }, aggs: { sent: { sum: script } } } } },
  { aggs: { tags: { terms: { field: 'tag' } } } },
  { script_fields: { a: script } },
])('leaves %j', (body) => expect(judge(body)).toBe(false));

it("looks at an alias's filter and an index's analysis too", () => {
  expect(judge({}, { term: { a: 'b' } })).toBe(true);
  expect(judge({}, script)).toBe(false);
  expect(judge({}, undefined, '{"index.analysis.filter.mine.type":"pattern_replace"}')).toBe(false);
});
