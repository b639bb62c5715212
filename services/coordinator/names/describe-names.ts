import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { ResolvedGroup, ResolvedIndex, ResolveNamesResponse } from '#proto/v1/aliases.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { dataStreamOf, type IndexGroup, indexGroups } from '#shared/cluster/names/index-groups.js';
import { matchNames } from '#shared/cluster/names/index-names.js';
import { indexSettings } from '#shared/cluster/state.js';
import { hiddenSetting } from '#shared/settings/index-settings.js';

/** The indices, aliases and data streams that a selector names, each as itself. */
export function describeNames(state: ClusterState, selector: IndexSelector | undefined): ResolveNamesResponse {
  const matches = matchNames(state, selector, { ignoreUnavailable: true });
  const names = [...new Set(matches.map(({ name }) => name))].sort();
  const groups = names.flatMap((name) => indexGroups(state).get(name) ?? []);
  const groupsOf = (kind: IndexGroup['kind']): ResolvedGroup[] =>
    groups.filter((group) => group.kind === kind).map((group) => describeGroup(state, group));
  return {
    indices: names.flatMap((name) => state.indices.get(name) ?? []).map((index) => describeIndex(state, index)),
    aliases: groupsOf('alias'),
    dataStreams: groupsOf('data_stream'),
  };
}

function describeIndex(state: ClusterState, index: IndexState): ResolvedIndex {
  return {
    name: index.name,
    aliases: [...index.aliases.keys()].sort(),
    closed: index.closed,
    hidden: indexSettings(index).get(hiddenSetting),
    dataStream: dataStreamOf(state, index.name)?.name,
  };
}

function describeGroup({ dataStreams }: ClusterState, { name, indices }: IndexGroup): ResolvedGroup {
  return { name, indices: indices.map((index) => index.name), timestampField: dataStreams.get(name)?.timestampField };
}
