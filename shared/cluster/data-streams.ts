import type { ClusterState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { indexNotFound } from '../errors/common.js';
import { wildcardMatcher } from '../text/wildcard.js';
import { type IndexGroup, indexGroups } from './names/index-groups.js';
import { isWildcard } from './names/index-names.js';
import { scopeMatcher } from './names/name-scope.js';

/** By name. No expression at all selects every stream that is not hidden. */
export function selectDataStreams(state: ClusterState, selector: IndexSelector | undefined): IndexGroup[] {
  const inScope = scopeMatcher(state, selector?.within);
  const streams = [...indexGroups(state).values()].filter(({ kind, name }) => kind === 'data_stream' && inScope(name));
  const { expressions = [], expandWildcards = [] } = selector ?? {};
  const expandsToHidden = expandWildcards.includes('all') || expandWildcards.includes('hidden');
  const selected = new Set<IndexGroup>();
  for (const expression of expressions.length === 0 ? ['*'] : expressions) {
    const excludes = expression.startsWith('-');
    const fits = wildcardMatcher(expression === '_all' ? '*' : expression.slice(excludes ? 1 : 0));
    const matching = streams.filter(({ name }) => fits(name));
    if (excludes) {
      for (const stream of matching) selected.delete(stream);
    } else if (!isWildcard(expression)) {
      if (matching.length === 0) throw indexNotFound(expression);
      selected.add(matching[0]);
    } else if (!expandWildcards.includes('none')) {
      const showsHidden = expandsToHidden || expression.startsWith('.');
      for (const stream of matching.filter(({ hidden }) => showsHidden || !hidden)) selected.add(stream);
    }
  }
  return [...selected].sort((a, b) => (a.name < b.name ? -1 : 1));
}
