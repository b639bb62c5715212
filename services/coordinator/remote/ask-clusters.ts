import { qualifiedName } from '#shared/cluster/names/remote-names.js';
import { cancelled } from '#shared/errors/common.js';
import { asPleiadError, hasType, PleiadError } from '#shared/errors/error.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Call } from '#shared/rpc/service.js';
import type { RemoteCluster } from '#shared/settings/remote-settings.js';
import type { CoordinatorContext } from '../context.js';
import type { CrossClusterService, RemoteConnections } from './connections.js';
import type { ClusterTarget } from './select-clusters.js';

/** The clusters within a coordinator's reach. */
export interface Federation {
  readonly context: CoordinatorContext;
  /** This cluster answers the same questions as the others. */
  readonly local: CrossClusterService;
  readonly connections: RemoteConnections;
}

export interface Answers<Answer> {
  /** In the order of their targets. */
  readonly answers: Answer[];
  /** Why each cluster that gave none was skipped. */
  readonly skipped: PleiadError[];
}

/** Asks all at once. The first failure that cannot be skipped is thrown, and cancels the rest. */
export async function askClusters<Answer>(
  { context, local, connections }: Federation,
  targets: readonly ClusterTarget[],
  { timeoutMs, cancellation: ofCaller }: Call,
  question: (cluster: CrossClusterService, target: ClusterTarget, call: Call) => Promise<Answer>,
): Promise<Answers<Answer>> {
  const cancellation = new CancellationSource();
  const stopListening = ofCaller?.onCancel(() => cancellation.cancel());
  const call = { timeoutMs, cancellation };
  const skipped: PleiadError[] = [];

  async function ask(target: ClusterTarget): Promise<Answer[]> {
    const { remote } = target;
    if (remote === undefined) return [await question(local, target, call)];
    try {
      return [await connections.ask(remote, call, (cluster, ofSeed) => question(cluster, target, ofSeed))];
    } catch (thrown) {
      if (cancellation.cancelled) throw cancelled();
      const error = asPleiadError(thrown);
      if (!remote.skipUnavailable || !isUnavailability(error)) throw blamedOn(remote, error);
      context.runtime.log.debug({ err: error, cluster: remote.alias }, 'skipped a remote cluster');
      skipped.push(error);
      return [];
    }
  }

  try {
    return { answers: (await Promise.all(targets.map(ask))).flat(), skipped };
  } finally {
    stopListening?.();
    cancellation.cancel();
  }
}

/** A fault in the request is never skipped, or it would pass for an outage. */
function isUnavailability(error: PleiadError): boolean {
  const { status } = error;
  return status >= 500 || status === 429 || hasType(error, 'index_not_found_exception', 'index_closed_exception');
}

function blamedOn(
  { alias }: RemoteCluster,
  { status, type, message, details, cause, failedShards }: PleiadError,
): PleiadError {
  return new PleiadError(status, type, message, {
    details: { ...details, cluster: alias },
    cause,
    failedShards: failedShards.map((failure) => ({ ...failure, index: qualifiedName(alias, failure.index) })),
  });
}
