import { FrequencyMatcher, mapScores } from '../matchers/frequency.js';
import { type Arrangement, occurrencesOf } from '../matchers/positional.js';
import { fieldQuery } from '../parser.js';
import { NOTHING, withBoost } from '../query.js';
import { type Interval, widthOf } from './algebra.js';
import { RuleReader } from './rules.js';

const { fround } = Math;

/** Scores by how many intervals a document has and how tight they are, and not by how rare the terms are. */
export const intervals = fieldQuery(undefined, (name, options, scope) => {
  const { context, boost } = scope;
  const field = context.field(name);
  if (field === undefined) {
    // Without a field, its rules have no meaning to check.
    for (const key of options.remainingKeys()) options.object(key);
    return NOTHING;
  }
  const reader = new RuleReader(field, scope);
  const source = reader.rule(options);
  const add = (sum: number, interval: Interval): number =>
    fround(sum + 1 / Math.max(widthOf(interval) - source.widthMin + 1, 1));
  const arrangement: Arrangement = {
    terms: reader.terms,
    candidates: source.candidates,
    frequency: (positions) => source.find(positions).reduce(add, 0),
  };
  const saturate = (frequency: number): number => fround(boost * fround(1 - fround(1 / fround(1 + frequency))));
  return {
    matcher(leaf) {
      const occurrences = occurrencesOf(arrangement, leaf, context.shard);
      if (occurrences === undefined) return undefined;
      const { workspace } = leaf.segment;
      return new FrequencyMatcher(occurrences, {
        bound: boost,
        apply: (_, hits, scores) => mapScores(workspace, hits, scores, saturate),
      });
    },
    describe: () => withBoost(`${field.name}:${source.notation}`, boost),
  };
});
