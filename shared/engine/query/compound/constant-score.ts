import { describe } from '../explain.js';
import { objectQuery } from '../parser.js';
import { constantQuery } from '../query.js';

export const constantScore = objectQuery((options, scope) => {
  const filter = scope.parse(options.object('filter') ?? options.missing('filter'));
  return constantQuery(
    scope.boost,
    (_, leaf) => filter.matcher(leaf),
    () => `ConstantScore(${describe(filter)})`,
  );
});
