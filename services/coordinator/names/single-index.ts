import type { IndexState } from '#proto/internal/state.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { indexGroups } from '#shared/cluster/names/index-groups.js';
import { matchesGroup } from '#shared/cluster/names/index-names.js';
import { illegalArgument, indexNotFound } from '#shared/errors/common.js';
import type { CoordinatorContext } from '../context.js';

export interface SingleIndex {
  readonly index: IndexState;
  /** Its own, or an alias's. */
  readonly name: string;
}

/** For an API that works on one index. An alias will do while it has only one. */
export function singleIndexOf({ view, runtime }: CoordinatorContext, expression: string): SingleIndex {
  const name = resolveDateMath(expression, runtime.clock.now());
  const own = view.state.indices.get(name);
  if (own !== undefined) return { index: own, name };
  const group = indexGroups(view.state).get(name);
  if (group === undefined) throw indexNotFound(name);
  if (group.kind === 'data_stream') throw matchesGroup(group);
  if (group.indices.length === 1) return { index: group.indices[0], name };
  const listed = group.indices.map((index) => index.name).join(', ');
  throw illegalArgument(
    `alias [${name}] has more than one index associated with it [${listed}], can't execute a single index op`,
  );
}
