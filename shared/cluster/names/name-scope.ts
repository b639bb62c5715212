import type { ClusterState } from '#proto/internal/state.js';
import type { NameScope } from '#proto/v1/common.js';
import { wildcardMatcher } from '../../text/wildcard.js';
import { dataStreamOf } from './index-groups.js';

/** Tests names. A wildcard passes only if all that it could ever match would, since `*` fits nothing but a `*`. */
export function scopeMatcher(state: ClusterState, scope: NameScope | undefined): (name: string) => boolean {
  const sets = (scope?.sets ?? []).map(({ patterns }) => patterns.map(wildcardMatcher));
  const fits = (name: string): boolean => sets.every((set) => set.some((matches) => matches(name)));
  return (name) => {
    if (fits(name)) return true;
    const stream = dataStreamOf(state, name);
    return stream !== undefined && fits(stream.name);
  };
}
