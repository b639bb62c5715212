import { FamilyIndex } from '../../relations/family.js';
import { SCORE_MODES } from '../../relations/tally.js';
import { objectQuery } from '../parser.js';
import { NOTHING } from '../query.js';
import { InnerQuery } from './inner-hits.js';
import { joinQuery } from './ordinal-join.js';

export const hasChild = objectQuery((options, scope) => {
  const type = options.string('type') ?? options.missing('type');
  const mode = options.choice('score_mode', SCORE_MODES) ?? 'none';
  const least = options.integer('min_children') ?? 1;
  const countMax = options.integer('max_children') ?? Infinity;
  if (least < 0) throw options.error(`requires non-negative 'min_children' field`);
  if (countMax < least) throw options.error(`'max_children' is less than 'min_children'`);
  const inner = new InnerQuery(options, scope, 1);

  const { context, boost } = scope;
  const { join } = context.shard.mapping.relations;
  const family = join?.familyOfChild(type);
  if (join === undefined || family === undefined) {
    if (inner.ignoresUnmapped) return NOTHING;
    if (join === undefined) throw context.error('[has_child] no join field has been configured');
    throw context.error(`[has_child] join field [${join.name}] doesn't hold [${type}] as a child`);
  }
  const index = new FamilyIndex(context.shard, join, family);
  inner.offerHits(type, (leaf, doc) => index.relativesOf(leaf, doc, [family.parent], type));
  const countMin = Math.max(1, least);
  return joinQuery(context.shard, {
    index,
    query: inner.query,
    from: type,
    to: family.parent,
    mode,
    countMin,
    countMax,
    boost,
  });
});
