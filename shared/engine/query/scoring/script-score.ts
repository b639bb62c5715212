import { illegalArgument } from '#shared/errors/common.js';
import { scoreScript } from '../../script/score-script.js';
import { parseScript } from '../../script/search-script.js';
import type { Leaf } from '../../segment/leaf.js';
import { describe, explain, fact } from '../explain.js';
import { objectQuery } from '../parser.js';
import { withBoost } from '../query.js';
import { RescoringMatcher } from './rescoring-matcher.js';

export const scriptScore = objectQuery((options, { context, boost, parse }) => {
  const { shard } = context;
  context.checkExpensive('[script score] queries');
  const query = parse(options.value('query') ?? options.missing('query'), 1);
  const spec = parseScript(options.value('script') ?? options.missing('script'));
  const script = scoreScript(spec, shard);
  const scoreMin = options.number('min_score');

  function scorerOf(leaf: Leaf): (doc: number, innerScore: number) => number {
    const run = script.forLeaf(leaf);
    return (doc, innerScore) => {
      const score = Math.fround(run(doc, innerScore));
      if (score >= 0) return score;
      throw illegalArgument(
        `script_score script returned an invalid score [${score}] for doc [${doc}]. Must be a non-negative score!`,
      );
    };
  }

  return {
    matcher(leaf) {
      const inner = query.matcher(leaf);
      if (inner === undefined) return undefined;
      const scoreOf = scorerOf(leaf);
      const score = (doc: number, innerScore: number): number => scoreOf(doc, innerScore) * boost;
      return new RescoringMatcher(shard.workspace, inner, { needsScores: script.needsScores, score }, scoreMin);
    },
    describe: () => withBoost(`script_score (${describe(query)}, script: ${spec.source})`, boost),
    explain(leaf, doc) {
      const inner = explain(query, leaf, doc);
      const description = `script score function, computed with script:"${spec.source}"`;
      const details = script.needsScores && inner !== undefined ? [fact(inner.value, '_score: ', [inner])] : [];
      if (boost === 1) return { description, details };
      const unboosted = shard.workspace.scoped(() => scorerOf(leaf)(doc, inner?.value ?? 0));
      return {
        description: 'Boosted score, product of:',
        details: [fact(boost, 'boost'), fact(unboosted, description, details)],
      };
    },
  };
});
