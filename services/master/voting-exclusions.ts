// The list of nodes that are to have no vote. The election acts on it.
import type { Committed } from '#proto/internal/master.js';
import { type ClusterState, Voting, type VotingExclusion } from '#proto/internal/state.js';
import type { AddVotingExclusionsRequest, ClearVotingExclusionsRequest } from '#proto/v1/cluster.js';
import { clusterSettings, nodesWithRole } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { limitSettings } from '#shared/settings/cluster-settings.js';
import { ackTimeoutMsOf, commit, leadingState } from './commit.js';
import type { MasterContext } from './context.js';

/** Stands for the id or name of a node that is not in the cluster. */
const ABSENT = '_absent_';

export async function addVotingExclusions(
  { leadership, view }: MasterContext,
  request: AddVotingExclusionsRequest,
): Promise<Committed> {
  if (request.nodeIds.length > 0 === request.nodeNames.length > 0) {
    throw illegalArgument(
      'Please set node identifiers correctly. One and only one of [node_name], [node_names] and [node_ids] has to be set',
    );
  }
  const committed = await leadership.submit('add-voting-config-exclusions', (state) =>
    withExclusions(state, resolve(state, request)),
  );
  const named = resolve(committed, request);
  const haveNoVote = ({ version, voting }: ClusterState): boolean =>
    version >= committed.version && !named.some(({ nodeId }) => voting?.committed.includes(nodeId));
  if (!(await view.until(haveNoVote, ackTimeoutMsOf(request.timeouts)))) {
    throw timeout(`timed out waiting for voting config exclusions ${listed(named)} to take effect`);
  }
  return { acknowledged: true, version: view.state.version };
}

export async function clearVotingExclusions(
  context: MasterContext,
  { skipWaitForRemoval, timeouts }: ClearVotingExclusionsRequest,
): Promise<Committed> {
  const { exclusions } = votingOf(leadingState(context));
  const haveLeft = ({ nodes }: ClusterState): boolean => !exclusions.some(({ nodeId }) => nodes.has(nodeId));
  if (!skipWaitForRemoval && !(await context.view.until(haveLeft, ackTimeoutMsOf(timeouts)))) {
    throw timeout(
      `timed out waiting for removal of nodes ${listed(exclusions)}; if they are to stay, set wait_for_removal to false`,
    );
  }
  return commit(context, 'clear-voting-config-exclusions', timeouts, (state) =>
    votingOf(state).exclusions.length === 0 ? state : { ...state, voting: { ...votingOf(state), exclusions: [] } },
  );
}

function resolve(state: ClusterState, { nodeIds, nodeNames }: AddVotingExclusionsRequest): VotingExclusion[] {
  const byId = [...new Set(nodeIds)].map((nodeId) => ({ nodeId, nodeName: state.nodes.get(nodeId)?.name ?? ABSENT }));
  const byName = [...new Set(nodeNames)].flatMap((nodeName) => {
    const ids = nodesWithRole(state, 'master').flatMap(({ id, name }) => (name === nodeName ? [id] : []));
    return (ids.length > 0 ? ids : [ABSENT]).map((nodeId) => ({ nodeId, nodeName }));
  });
  return [...byId, ...byName];
}

function withExclusions(state: ClusterState, named: VotingExclusion[]): ClusterState {
  const voting = votingOf(state);
  const added = named.filter((exclusion) => !voting.exclusions.some((known) => isSameNode(known, exclusion)));
  if (added.length === 0) return state;
  const exclusions = [...voting.exclusions, ...added];
  const { votingExclusionsMax } = limitSettings;
  const limit = clusterSettings(state).get(votingExclusionsMax);
  if (exclusions.length > limit) {
    throw illegalArgument(
      `adding ${listed(added)} would make [${exclusions.length}] voting config exclusions, ` +
        `which exceeds the maximum of [${limit}] set by [${votingExclusionsMax.key}]`,
    );
  }
  return { ...state, voting: { ...voting, exclusions } };
}

function isSameNode(known: VotingExclusion, named: VotingExclusion): boolean {
  return named.nodeId === ABSENT ? known.nodeName === named.nodeName : known.nodeId === named.nodeId;
}

function votingOf(state: ClusterState): Voting {
  return state.voting ?? Voting.create();
}

function listed(exclusions: readonly VotingExclusion[]): string {
  return `[${exclusions.map(({ nodeId, nodeName }) => `{${nodeName}}{${nodeId}}`).join(', ')}]`;
}

function timeout(reason: string): PleiadError {
  return new PleiadError(500, 'timeout_exception', reason);
}
