import { illegalArgument } from '#shared/errors/common.js';
import { asList } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { once } from '#shared/runtime/once.js';
import type { Bits, Scores } from '../kernels/kernels.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { Workspace } from '../kernels/workspace.js';
import { isVectorField } from '../mapping/types/dense-vector.js';
import { DocSet } from '../query/matchers/filters.js';
import type { Matcher } from '../query/matchers/matcher.js';
import { objectQuery } from '../query/parser.js';
import { NOTHING, withBoost } from '../query/query.js';
import type { Leaf } from '../segment/leaf.js';
import { findNearest } from './nearest.js';
import { nearnessTo, readVector } from './vector-space.js';

const NEIGHBOURS_MAX = 10_000;
const NEIGHBOURS_DEFAULT = 10;

/** Each shard's `k` nearest documents. */
export const knn = objectQuery((options, { context: { shard }, boost, parse }) => {
  const name = options.string('field') ?? options.missing('field');
  const vector = options.value('query_vector') ?? options.missing('query_vector');
  const k = readNeighbourCount(options);
  const similarityMin = options.number('similarity');
  const clauses = [...options.list('filter'), ...asList(shard.filter)];
  const filter = parse({ bool: { filter: clauses } }, 1);

  const field = shard.mapping.field(name);
  if (field === undefined) return NOTHING;
  if (!isVectorField(field)) throw illegalArgument('[knn] queries are only supported on [dense_vector] fields');
  if (field.space.similarity === undefined) {
    throw illegalArgument(`to perform knn search on field [${name}], its mapping must have [index] set to [true]`);
  }
  const nearness = nearnessTo(readVector(vector, field.space), field.space, shard.workspace);
  const scoreMin = similarityMin === undefined ? 0 : Math.fround(nearness.score(Math.fround(similarityMin)));
  const neighbours = once(() => findNearest(shard, { field: field.name, nearness, k, filter, scoreMin }));

  return {
    describe: () => withBoost(`KnnVectorQuery:${name}[${k}]`, boost),
    matcher(leaf) {
      const own = neighbours().filter(({ doc }) => doc >= leaf.base && doc < leaf.base + leaf.segment.docCount);
      const scores = new Map(own.map(({ doc, score }) => [doc - leaf.base, Math.fround(score * boost)]));
      // A nested vector scores its own document, for a `nested` query, and its root, for any other.
      const { nesting } = leaf.segment;
      if (nesting !== undefined) for (const [doc, score] of [...scores]) scores.set(nesting.rootOf(doc), score);
      return scores.size === 0 ? undefined : new KnownScores(leaf, scores);
    },
  };
});

/** `num_candidates` buys accuracy, which an exact search has anyway. It only stands in for a missing `k`. */
export function readNeighbourCount(options: ObjectReader): number {
  const candidates = options.integer('num_candidates');
  const k = options.integer('k') ?? candidates ?? NEIGHBOURS_DEFAULT;
  if (k < 1) throw illegalArgument('[k] must be greater than 0');
  if ((candidates ?? k) > NEIGHBOURS_MAX) throw illegalArgument(`[num_candidates] cannot exceed [${NEIGHBOURS_MAX}]`);
  if ((candidates ?? k) < k) throw illegalArgument('[num_candidates] cannot be less than [k]');
  return k;
}

class KnownScores extends DocSet implements Matcher {
  private readonly best: number;
  private readonly memory: Workspace;

  constructor(
    { segment }: Leaf,
    private readonly byDoc: ReadonlyMap<number, number>,
  ) {
    super(segment);
    for (const doc of byDoc.keys()) this.add(doc);
    this.finish();
    this.best = Math.max(...byDoc.values());
    this.memory = segment.workspace;
  }

  maxScore(): number {
    return this.best;
  }

  score(window: number, hits: Bits, scores: Scores): boolean {
    if (!this.narrow(window, hits)) return false;
    const { kernels, selection, u16, f64 } = this.memory;
    for (let i = kernels.listBits(hits, selection) - 1; i >= 0; i--) {
      const doc = u16[(selection >>> 1) + i];
      f64[(scores >>> 3) + doc] = this.byDoc.get(window * WINDOW_DOCS + doc) ?? 0;
    }
    return true;
  }
}
