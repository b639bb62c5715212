import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { scoreScript } from '../../script/score-script.js';
import { parseScript } from '../../script/search-script.js';
import type { ScoreFunctionParser } from './score-function.js';

export const scriptFunction: ScoreFunctionParser = (type, body, shard) => {
  const options = new ObjectReader(type, body);
  const spec = parseScript(options.value('script') ?? options.missing('script'));
  options.finish();
  const script = scoreScript(spec, shard);
  return {
    description: `script score function, computed with script:"${spec.source}"`,
    needsScores: script.needsScores,
    forLeaf(leaf) {
      const run = script.forLeaf(leaf);
      return (doc, innerScore) => {
        const score = run(doc, innerScore);
        if (score < 0)
          throw illegalArgument(`script score function must not produce negative scores, but got: [${score}]`);
        return score;
      };
    },
  };
};
