// Who has a vote.
import { type ClusterState, type Node, Voting } from '#proto/internal/state.js';
import { nodesWithRole } from '#shared/cluster/state.js';

const SHRINKS_TO = 3;

export function votingOf(state: ClusterState): Voting {
  return state.voting ?? Voting.create();
}

export function isMajority(configuration: readonly string[], voters: ReadonlySet<string>): boolean {
  return configuration.filter((id) => voters.has(id)).length * 2 > configuration.length;
}

/** While the configuration changes, both the old one and the new one have their say. */
export function isQuorum(state: ClusterState, voters: ReadonlySet<string>): boolean {
  const { committed, accepted } = votingOf(state);
  return isMajority(committed, voters) && isMajority(accepted, voters);
}

export function sameMembers(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((id) => b.includes(id));
}

export function isExcluded(state: ClusterState, id: string, name: string | undefined): boolean {
  return votingOf(state).exclusions.some(({ nodeId, nodeName }) => nodeId === id || nodeName === name);
}

/**
 * The first configuration, once a majority of `names` has been found. One that is still missing has its seat held
 * by a stand-in that never votes, so that two nodes which found different majorities still share a voter.
 */
export function firstConfiguration(names: readonly string[], masters: readonly Node[]): string[] | undefined {
  const seats = [...new Set(names)].map((name) => {
    const named = masters.filter((node) => [node.name, node.host, node.transportAddress].includes(name));
    return new Set(named.map(({ id }) => id)).size === 1 ? named[0].id : `{bootstrap-placeholder}-${name}`;
  });
  const isAmbiguous = new Set(seats).size < seats.length;
  return !isAmbiguous && isMajority(seats, new Set(masters.map(({ id }) => id))) ? seats : undefined;
}

/** The largest odd number of live masters, but no fewer than three seats once there have been three. */
export function wantedConfiguration(state: ClusterState, leaderId: string): string[] {
  const current = votingOf(state).accepted;
  const live = nodesWithRole(state, 'master').map(({ id }) => id);
  const eligible = [...new Set([...live, ...current])].filter(
    (id) => !isExcluded(state, id, state.nodes.get(id)?.name),
  );
  const liveCount = eligible.filter((id) => live.includes(id)).length;
  const floor = eligible.filter((id) => current.includes(id)).length >= SHRINKS_TO ? SHRINKS_TO : 1;
  const size = Math.max(floor, liveCount - 1 + (liveCount % 2));

  const merit = (id: string): number =>
    4 * Number(id === leaderId) + 2 * Number(live.includes(id)) + Number(current.includes(id));
  const wanted = eligible.sort((a, b) => merit(b) - merit(a) || Number(a > b) - Number(a < b)).slice(0, size);
  return isMajority(wanted, new Set(live)) && !sameMembers(wanted, current) ? wanted : current;
}
