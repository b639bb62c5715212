import { describe, explainEach, fact, matches } from '../explain.js';
import { Demotion } from '../matchers/demotion.js';
import { objectQuery } from '../parser.js';

export const boosting = objectQuery((options, scope) => {
  const positive = scope.parse(options.object('positive') ?? options.missing('positive'));
  const negative = scope.context.unnoted(() => scope.parse(options.object('negative') ?? options.missing('negative')));
  const factor = Math.fround(options.number('negative_boost') ?? options.missing('negative_boost'));
  if (factor < 0) throw options.error('requires [negative_boost] to be a positive value');
  return {
    matcher(leaf) {
      const wanted = positive.matcher(leaf);
      const demoted = wanted && negative.matcher(leaf);
      return wanted && demoted ? new Demotion(leaf.segment.workspace, wanted, demoted, factor) : wanted;
    },
    describe: () => `Boosting(${describe(positive)}, demoting ${describe(negative)})`,
    explain(leaf, doc) {
      const demotion = matches(negative, leaf, doc)
        ? [fact(factor, `Matched boosting query ${describe(negative)}`)]
        : [];
      return { description: 'product of:', details: [...explainEach([positive], leaf, doc), ...demotion] };
    },
  };
});
