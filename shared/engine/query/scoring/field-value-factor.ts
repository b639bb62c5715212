import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { DocumentValues } from '../../segment/columns/document-values.js';
import type { ScoreFunctionParser } from './score-function.js';

const MODIFIERS: Readonly<Record<string, (value: number) => number>> = {
  none: (value) => value,
  log: Math.log10,
  log1p: (value) => Math.log10(value + 1),
  log2p: (value) => Math.log10(value + 2),
  ln: Math.log,
  ln1p: Math.log1p,
  ln2p: (value) => Math.log1p(value + 1),
  square: (value) => value * value,
  sqrt: Math.sqrt,
  reciprocal: (value) => 1 / value,
};

/** Of several values the least counts. */
export const fieldValueFactor: ScoreFunctionParser = (type, body, { mapping }) => {
  const options = new ObjectReader(type, body);
  const name = options.string('field') ?? options.missing('field');
  const factor = options.number('factor') ?? 1;
  const modifier = options.choice('modifier', Object.keys(MODIFIERS)) ?? 'none';
  const missing = options.number('missing');
  options.finish();
  const field = mapping.field(name);
  if (field !== undefined && !(field.hasColumn && field.numbers)) {
    throw illegalArgument(
      `[${type}] needs a field of numbers with doc values, and [${name}] is of type [${field.type}]`,
    );
  }
  const [modify, singleFactor] = [MODIFIERS[modifier], Math.fround(factor)];

  return {
    description: `field value function: ${modifier}(doc['${name}'].value${missing === undefined ? '' : `?:${missing}`} * factor=${factor})`,
    forLeaf({ segment }) {
      if (field === undefined && missing === undefined) {
        throw illegalArgument(`Unable to find a field mapper for field [${name}]. No 'missing' value defined.`);
      }
      const values = new DocumentValues(field && segment.column(field.name)?.cursor());
      return (doc) => {
        const value = values.load(doc) > 0 ? values.at(0) : missing;
        if (value === undefined) throw illegalArgument(`Missing value for field [${name}]`);
        const score = modify(value * singleFactor);
        if (!(score < 0)) return score;
        throw illegalArgument(
          `field value function must not produce negative scores, but got: [${score}] for field value: [${value}]`,
        );
      };
    },
  };
};
