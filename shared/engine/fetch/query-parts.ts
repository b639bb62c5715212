// What a hit can tell about the query that found it.
import { encodeExplanation, explain, fact, matches } from '../query/explain.js';
import type { HitPart } from './hit-part.js';

export const matchedQueries: HitPart = (_, { context: { named } }) => {
  if (named === undefined) return undefined;
  return ({ hit, leaf, doc }) => {
    const names = [...named].filter(([, query]) => matches(query, leaf, doc)).map(([name]) => name);
    if (names.length > 0) hit.matchedQueries = JSON.stringify(names);
  };
};

export const explanation: HitPart = (spec, { query }) => {
  if (!spec.explain) return undefined;
  return ({ hit, leaf, doc }) => {
    const own = explain(query, leaf, doc);
    const score = hit.score ?? own?.value ?? 0;
    const isWhole = own !== undefined && (Number.isNaN(score) || Math.abs(own.value - score) <= score * 1e-6);
    hit.explanation = encodeExplanation(
      isWhole ? own : fact(score, 'scored after the query, which gave:', own && [own]),
    );
  };
};
