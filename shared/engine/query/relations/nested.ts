import { illegalArgument } from '#shared/errors/common.js';
import { nestedIn, pathFilter } from '../../relations/nested-level.js';
import { SCORE_MODES, type ScoreMode } from '../../relations/tally.js';
import { describe, explain } from '../explain.js';
import { objectQuery } from '../parser.js';
import { NOTHING, type Query } from '../query.js';
import { BlockJoin } from './block-join.js';
import { InnerQuery } from './inner-hits.js';

export const nested = objectQuery((options, scope) => {
  const path = options.string('path') ?? options.missing('path');
  const mode = options.choice('score_mode', SCORE_MODES) ?? 'avg';
  const inner = new InnerQuery(options, scope);
  const { relations } = scope.context.shard.mapping;
  if (!relations.isNested(path)) {
    if (relations.isObject(path))
      throw illegalArgument(`[nested] nested object under path [${path}] is not of nested type`);
    if (inner.ignoresUnmapped) return NOTHING;
    throw illegalArgument(`[nested] failed to find nested object under path [${path}]`);
  }
  inner.offerHits(path, (leaf, doc) => [[leaf, nestedIn(leaf, doc, path)]]);
  return nestedQuery(path, inner.query, mode);
});

function nestedQuery(path: string, query: Query, mode: ScoreMode): Query {
  return {
    matcher(leaf) {
      const { segment } = leaf;
      const ofPath = pathFilter(segment, path);
      const child = ofPath && query.matcher(leaf);
      return ofPath && child && segment.nesting && new BlockJoin(segment, segment.nesting, ofPath, child, mode);
    },
    describe: () => `ToParentBlockJoinQuery (${describe(query)})`,
    explain(leaf, doc) {
      const children = nestedIn(leaf, doc, path).flatMap((child) => explain(query, leaf, child) ?? []);
      const best = children.reduce((a, b) => (b.value > a.value ? b : a));
      return { description: `Score based on ${children.length} child docs, best match:`, details: [best] };
    },
  };
}
