import { FamilyIndex } from '../../relations/family.js';
import { objectQuery } from '../parser.js';
import { NOTHING } from '../query.js';
import { InnerQuery } from './inner-hits.js';
import { joinQuery } from './ordinal-join.js';

export const hasParent = objectQuery((options, scope) => {
  const type = options.string('parent_type') ?? options.missing('parent_type');
  const mode = options.boolean('score') ? 'max' : 'none';
  const inner = new InnerQuery(options, scope, 1);

  const { context, boost } = scope;
  const { join } = context.shard.mapping.relations;
  const family = join?.familyOfParent(type);
  if (join === undefined || family === undefined) {
    if (inner.ignoresUnmapped) return NOTHING;
    if (join === undefined) throw context.error('[has_parent] no join field has been configured');
    throw context.error(`[has_parent] join field [${join.name}] doesn't hold [${type}] as a parent`);
  }
  const index = new FamilyIndex(context.shard, join, family);
  inner.offerHits(type, (leaf, doc) => index.relativesOf(leaf, doc, family.children, type));
  return joinQuery(context.shard, {
    index,
    query: inner.query,
    from: type,
    to: undefined,
    mode,
    countMin: 1,
    countMax: Infinity,
    boost,
  });
});
