import { illegalArgument } from '#shared/errors/common.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Leaf } from '../../segment/leaf.js';
import type { SearchableShard } from '../context.js';
import { describe, explain, fact, matches, probe } from '../explain.js';
import type { Matcher } from '../matchers/matcher.js';
import { objectQuery } from '../parser.js';
import { everything, type Explanation, type Query } from '../query.js';
import { readFunctions, type WeightedFunction } from './function-list.js';
import { type Rescorer, RescoringMatcher } from './rescoring-matcher.js';

type Combine = (a: number, b: number) => number;

const FLOAT_MAX = 3.4028234663852886e38;

/** How the functions that apply become one factor. */
const SCORE_MODES: Readonly<Record<string, Combine>> = {
  multiply: (a, b) => a * b,
  sum: (a, b) => a + b,
  avg: (a, b) => a + b,
  first: (a) => a,
  max: Math.max,
  min: Math.min,
};

/** How the query's score and that factor become the score. */
const BOOST_MODES: Readonly<Record<string, Combine>> = {
  multiply: (score, factor) => score * factor,
  replace: (_, factor) => factor,
  sum: (score, factor) => score + factor,
  avg: (score, factor) => (score + factor) / 2,
  max: Math.max,
  min: Math.min,
};

interface Recipe {
  readonly functions: readonly WeightedFunction[];
  readonly scoreMode: string;
  readonly boostMode: string;
  readonly factorMax: number;
  readonly scoreMin: number | undefined;
}

/** As in Elasticsearch the boost goes to the inner query, so `replace` loses it. */
export const functionScore = objectQuery((options, scope) => {
  const inner = options.value('query');
  const query = inner === undefined ? everything(scope.boost) : scope.parse(inner);
  const functions = readFunctions(options, scope);
  const scoreMode = options.choice('score_mode', Object.keys(SCORE_MODES)) ?? 'multiply';
  const isLone = functions.length === 1 && functions[0].filter === undefined;
  return new FunctionScoreQuery(scope.context.shard, query, {
    functions,
    // A lone function keeps its weight, which an average would divide out.
    scoreMode: isLone ? 'first' : scoreMode,
    boostMode: options.choice('boost_mode', Object.keys(BOOST_MODES)) ?? 'multiply',
    factorMax: Math.fround(options.number('max_boost') ?? FLOAT_MAX),
    scoreMin: options.number('min_score'),
  });
});

class FunctionScoreQuery implements Query {
  constructor(
    private readonly shard: SearchableShard,
    private readonly query: Query,
    private readonly recipe: Recipe,
  ) {}

  matcher(leaf: Leaf): Matcher | undefined {
    const inner = this.query.matcher(leaf);
    const { functions, boostMode, factorMax, scoreMin } = this.recipe;
    if (inner === undefined || (functions.length === 0 && scoreMin === undefined)) return inner;
    const factors = this.factors(leaf);
    const combine: Combine = functions.length === 0 ? (score) => score : BOOST_MODES[boostMode];
    const rescorer: Rescorer = {
      needsScores: boostMode !== 'replace' || functions.length === 0 || factors.needsScores,
      turnTo: factors.turnTo,
      score(doc, innerScore) {
        const score = combine(innerScore, Math.min(factors.score(doc, innerScore), factorMax));
        if (score >= 0) return score;
        throw illegalArgument(`function score query returned an invalid score: ${score} for doc: ${doc}`);
      },
    };
    return new RescoringMatcher(this.shard.workspace, inner, rescorer, scoreMin);
  }

  /** Scores a document by its functions alone: 1 if none applies. */
  private factors(leaf: Leaf): Required<Rescorer> {
    const { shard } = this;
    const { workspace } = shard;
    const { functions, scoreMode } = this.recipe;
    const combine = SCORE_MODES[scoreMode];
    const sums = scoreMode === 'sum' || scoreMode === 'avg';
    const parts = functions.flatMap(({ function: own, weight, filter }) => {
      const matcher = filter?.matcher(leaf);
      if (filter !== undefined && matcher === undefined) return [];
      return [{ score: own.forLeaf(leaf), weight, matcher, applies: workspace.allocateBits() }];
    });
    return {
      needsScores: functions.some((each) => each.function.needsScores),
      turnTo(window, hits) {
        for (const { matcher, applies } of parts) {
          shard.checkpoint();
          workspace.copyBits(applies, hits);
          if (matcher?.narrow(window, applies) === false) workspace.kernels.clearBits(applies);
        }
      },
      score(doc, innerScore) {
        const own = doc & (WINDOW_DOCS - 1);
        let factor: number | undefined;
        let weights = 0;
        for (const { score, weight, applies } of parts) {
          if ((workspace.u8[applies + (own >>> 3)] & (1 << (own & 7))) === 0) continue;
          const value = score(doc, innerScore) * weight;
          factor = factor === undefined ? value : combine(factor, value);
          weights += weight;
          if (scoreMode === 'first') break;
        }
        if (factor === undefined || (sums && weights === 0)) return 1;
        return scoreMode === 'avg' ? factor / weights : factor;
      },
    };
  }

  describe(): string {
    const functions = this.recipe.functions.map((each) => `{${each.function.description}}`);
    return `function score (${describe(this.query)}, functions: [${functions.join('')}])`;
  }

  explain(leaf: Leaf, doc: number): Omit<Explanation, 'value'> {
    const { functions, scoreMode, boostMode, factorMax } = this.recipe;
    const { workspace } = this.shard;
    const inner = explain(this.query, leaf, doc) as Explanation;
    if (functions.length === 0) return { description: inner.description, details: inner.details };
    const parts = functions
      .filter(({ filter }) => filter === undefined || matches(filter, leaf, doc))
      .slice(0, scoreMode === 'first' ? 1 : undefined)
      .map(({ function: own, weight }) => {
        const value = workspace.scoped(() => own.forLeaf(leaf)(doc, inner.value));
        const plain = fact(Math.fround(value), own.description);
        return weight === 1 ? plain : fact(Math.fround(value * weight), 'product of:', [plain, fact(weight, 'weight')]);
      });
    const factor = probe(leaf, doc, (window, hits, scores) => {
      const factors = this.factors(leaf);
      factors.turnTo(window, hits);
      workspace.f64[(scores >>> 3) + (doc % WINDOW_DOCS)] = factors.score(doc, inner.value);
      return true;
    }) as number;
    const combined = fact(
      factor,
      parts.length === 0 ? 'No function matched' : `function score, score mode [${scoreMode}]`,
      parts,
    );
    const capped = fact(Math.min(factor, factorMax), 'min of:', [combined, fact(factorMax, 'maxBoost')]);
    if (boostMode === 'replace') return { description: capped.description, details: capped.details };
    return {
      description: boostMode === 'multiply' ? 'function score, product of:' : `${boostMode} of:`,
      details: [inner, capped],
    };
  }
}
