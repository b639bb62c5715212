import { objectQuery } from '../parser.js';
import { NOTHING } from '../query.js';

export const parentId = objectQuery((options, scope) => {
  const type = options.string('type') ?? options.missing('type');
  const id = options.string('id') ?? options.missing('id');
  const ignoresUnmapped = options.boolean('ignore_unmapped') ?? false;

  const { context } = scope;
  context.checkExpensive('[joining] queries');
  const { join } = context.shard.mapping.relations;
  const family = join?.familyOfChild(type);
  if (join === undefined || family === undefined) {
    if (ignoresUnmapped) return NOTHING;
    if (join === undefined) throw context.error('[parent_id] no join field found for the index');
    throw context.error(`[parent_id] no relation found for child [${type}]`);
  }
  return scope.parse({ bool: { must: { term: { [family.key.name]: id } }, filter: { term: { [join.name]: type } } } });
});
