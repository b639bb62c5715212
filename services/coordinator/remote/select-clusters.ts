import type { IndexSelector } from '#proto/v1/common.js';
import { splitRemoteName } from '#shared/cluster/names/remote-names.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { RemoteCluster } from '#shared/settings/remote-settings.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';

/** What a request wants of one cluster. */
export interface ClusterTarget {
  /** Undefined for this cluster. */
  readonly remote: RemoteCluster | undefined;
  readonly indices: IndexSelector;
}

/** This cluster first, then the others by alias. `-alias:*` leaves one out, and `-alias:name` is `alias:-name`. */
export function selectClusters(remotes: ReadonlyMap<string, RemoteCluster>, selector: IndexSelector): ClusterTarget[] {
  const wanted = new Map<RemoteCluster | undefined, string[]>();
  const add = (remote: RemoteCluster | undefined, expression: string): void => {
    wanted.set(remote, [...(wanted.get(remote) ?? []), expression]);
  };
  for (const expression of selector.expressions) {
    const [pattern, index] = splitRemoteName(expression) ?? [];
    if (pattern === undefined || index === undefined) add(undefined, expression);
    else if (index === '') throw illegalArgument(`[${expression}] names a remote cluster, but no index`);
    else if (!pattern.startsWith('-')) matching(remotes, pattern).forEach((remote) => add(remote, index));
    else {
      for (const remote of matching(remotes, pattern.slice(1))) {
        if (index === '*') wanted.delete(remote);
        else if (wanted.has(remote)) add(remote, `-${index}`);
      }
    }
  }
  return [undefined, ...remotes.values()].flatMap((remote) => {
    const expressions = wanted.get(remote);
    // The scope is of this cluster's names.
    const within = remote === undefined ? selector.within : undefined;
    return expressions === undefined ? [] : [{ remote, indices: { ...selector, expressions, within } }];
  });
}

function matching(remotes: ReadonlyMap<string, RemoteCluster>, pattern: string): RemoteCluster[] {
  const fits = wildcardMatcher(pattern);
  const found = [...remotes.values()].filter(({ alias }) => fits(alias));
  if (found.length > 0 || pattern.includes('*')) return found;
  throw new PleiadError(404, 'no_such_remote_cluster_exception', `no such remote cluster: [${pattern}]`);
}
