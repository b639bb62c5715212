import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { isObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Scope } from '../parser.js';
import type { Query } from '../query.js';
import { decay } from './decay.js';
import { fieldValueFactor } from './field-value-factor.js';
import { randomScore } from './random-score.js';
import type { ScoreFunction, ScoreFunctionParser } from './score-function.js';
import { scriptFunction } from './script-function.js';

const PARSERS = new Map<string, ScoreFunctionParser>([
  ['exp', decay],
  ['field_value_factor', fieldValueFactor],
  ['gauss', decay],
  ['linear', decay],
  ['random_score', randomScore],
  ['script_score', scriptFunction],
]);

const CONSTANT: ScoreFunction = { description: 'constant score 1.0 - no function provided', forLeaf: () => () => 1 };

export interface WeightedFunction {
  readonly function: ScoreFunction;
  readonly weight: number;
  /** Undefined if it applies to every match. */
  readonly filter?: Query;
}

/** Those in `functions`, or the one that stands among the query's own options. */
export function readFunctions(options: ObjectReader, scope: Scope): WeightedFunction[] {
  const listed = options.list('functions').map((json) => {
    const entry = new ObjectReader('function_score', json);
    const filter = entry.value('filter');
    const parsed = filter === undefined ? undefined : scope.context.unnoted(() => scope.parse(filter, 1));
    const weighted = readFunction(entry, scope);
    entry.finish();
    if (weighted === undefined)
      throw parsingError('failed to parse [function_score] query. an entry in functions list is missing a function.');
    return {
      ...weighted,
      filter: isObject(filter) && filter.match_all !== undefined ? undefined : parsed,
    };
  });
  const single = readFunction(options, scope);
  if (single === undefined) return listed;
  if (listed.length > 0)
    throw parsingError(
      'failed to parse [function_score] query. you can either define [functions] array or a single function, not both.',
    );
  return [single];
}

function readFunction(options: ObjectReader, { context: { shard } }: Scope): WeightedFunction | undefined {
  const weight = options.number('weight');
  if (weight !== undefined && weight < 0) throw illegalArgument('[weight] cannot be negative for a filtering function');
  const [first, second] = [...PARSERS].filter(([type]) => options.value(type) !== undefined);
  if (second !== undefined) {
    throw parsingError(
      `failed to parse function_score functions. already found [${first[0]}], now encountering [${second[0]}].`,
    );
  }
  if (first === undefined && weight === undefined) return undefined;
  const parsed = first === undefined ? CONSTANT : first[1](first[0], options.value(first[0]) ?? null, shard);
  return { function: parsed, weight: Math.fround(weight ?? 1) };
}
