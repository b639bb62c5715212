import type { Json } from '#shared/json/json.js';
import type { Leaf } from '../../segment/leaf.js';
import type { SearchableShard } from '../context.js';

/** One of the functions of a `function_score`. */
export interface ScoreFunction {
  readonly description: string;
  readonly needsScores?: boolean;
  /** It lives in the workspace, so only as long as its scope. `doc` is numbered within the leaf. */
  forLeaf(leaf: Leaf): (doc: number, innerScore: number) => number;
}

export type ScoreFunctionParser = (type: string, body: Json, shard: SearchableShard) => ScoreFunction;
