import { ObjectReader } from '#shared/json/object-reader.js';
import { randomScores } from '../../script/random-scores.js';
import { Doc } from '../../script/doc-values.js';
import { ID } from '../../segment/metadata-fields.js';
import type { ScoreFunctionParser } from './score-function.js';

export const randomScore: ScoreFunctionParser = (type, body, shard) => {
  const options = new ObjectReader(type, body);
  const seed = options.string('seed');
  const field = options.string('field') ?? (seed === undefined ? undefined : ID);
  options.finish();
  return {
    description: `random score function (seed: ${seed ?? shard.nowMs}, field: ${field ?? null})`,
    forLeaf(leaf) {
      const doc = new Doc(shard, leaf, 1);
      const draw = randomScores(doc, seed ?? String(shard.nowMs), field);
      return (current) => {
        doc.current = current;
        return draw();
      };
    },
  };
};
