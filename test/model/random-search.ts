import type { Random } from '../bench/random.js';
import { randomText, TAGS, WORDS } from './corpus.js';
import type { Field, Query, Sort } from './dsl.js';

const FIELDS: Field[] = ['serial', 'body', 'title', 'tag', 'sold', 'count', 'price'];
const SORTED_FIELDS: Field[] = ['serial', 'tag', 'count', 'price'];

/** A tree of at most `depth` levels of `bool`, for documents whose ids and serials lie below `limit`. */
export function randomQuery(random: Random, limit: number, depth = 2): Query {
  const boost = random.pick([1, 1, 1, 1, 0, 0.3, 4]);
  if (depth === 0 || random.fraction() < 0.35) {
    return random.fraction() < 0.6 ? textQuery(random, limit, boost) : valueQuery(random, limit, boost);
  }
  const clauses = (counts: number[]): Query[] =>
    Array.from({ length: random.pick(counts) }, () => randomQuery(random, limit, depth - 1));
  const should = clauses([0, 1, 2, 3, 4]);
  return {
    bool: {
      must: clauses([0, 0, 1, 2]),
      filter: clauses([0, 0, 0, 1]),
      must_not: clauses([0, 0, 0, 1]),
      should,
      minimum_should_match: Math.min(should.length, random.pick([0, 0, 0, 1, 2])),
      boost,
    },
  };
}

export function randomSort(random: Random): Sort[] {
  const fields = random.shuffled(SORTED_FIELDS).slice(0, random.between(1, 3));
  return fields.map((field) => ({
    [field]: {
      order: random.pick(['asc', 'desc'] as const),
      mode: random.pick(['min', 'max'] as const),
      missing: random.pick(['_first', '_last', field === 'tag' ? 't15x' : 3]),
    },
  }));
}

function textQuery(random: Random, limit: number, boost: number): Query {
  const field = random.pick(['body', 'body', 'body', 'title']);
  const query = randomText(random, random.between(1, 6));
  const common = Array.from({ length: random.between(2, 4) }, () => random.popular(WORDS.slice(0, 12)));
  return random.pick<Query>([
    { match: { [field]: { query, boost } } },
    { match: { [field]: { query: `${query} s${random.between(0, limit / 3000)}`, boost } } },
    { match: { [field]: { query: common.join(' '), operator: 'and', boost } } },
    { match: { [field]: { query: `${query} w0 w1`, minimum_should_match: random.between(2, 4), boost } } },
    { match_phrase: { [field]: { query: common.join(' '), boost } } },
    { match_phrase: { [field]: { query: randomText(random, 2), boost } } },
    { term: { [field]: { value: random.popular(WORDS), boost } } },
  ]);
}

function valueQuery(random: Random, limit: number, boost: number): Query {
  const several = <Value>(make: () => Value): Value[] => Array.from({ length: random.between(0, 30) }, make);
  const serial = random.between(0, limit);
  const count = random.between(-55, 55);
  return random.pick<Query>([
    { term: { tag: { value: random.popular(TAGS), boost } } },
    { term: { sold: { value: random.fraction() < 0.5, boost } } },
    { term: { count: { value: count, boost } } },
    { terms: { tag: several(() => random.popular(TAGS)), boost } },
    { terms: { count: several(() => random.between(-55, 55)), boost } },
    { range: { serial: { gte: serial, lt: serial + random.between(0, limit), boost } } },
    { range: { count: { gt: count, lte: count + 20, boost } } },
    { range: { price: { lt: random.between(0, 10_000) / 7, boost } } },
    { range: { tag: { gt: random.pick(TAGS), lte: random.pick(TAGS), boost } } },
    { prefix: { body: { value: random.pick(WORDS).slice(0, 3), boost } } },
    { prefix: { tag: { value: random.popular(TAGS), boost } } },
    { exists: { field: random.pick(FIELDS), boost } },
    { ids: { values: several(() => String(random.between(0, limit))), boost } },
    { match_all: { boost } },
  ]);
}
