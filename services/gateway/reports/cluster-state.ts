// The cluster state in Elasticsearch's shape.
import type { ClusterState, IndexState, ShardGroup } from '#proto/internal/state.js';
import { type Block, clusterBlocks, indexBlocks } from '#shared/cluster/blocks.js';
import { configuredCopies } from '#shared/cluster/shards.js';
import { indexSettings, nodesWithRole } from '#shared/cluster/state.js';
import { renderSections } from '../dialect/metrics.js';
import type { SettingsFormat } from '../dialect/settings-format.js';
import { decodeMapping } from './mapped-fields.js';
import { renderStoredPipelines } from './ingest.js';
import { renderNode } from './node.js';
import { copiesOf, renderCopy } from './routing.js';
import { groupBy } from './shard-groups.js';
import { renderRollovers, renderTemplateMetadata } from './template-metadata.js';

export interface StateSubject {
  readonly state: ClusterState;
  /** Those of the state's indices that are asked about. */
  readonly indices: readonly IndexState[];
  /** Undefined while the node is in touch with no leader, whichever one published the state. */
  readonly leaderId: string | undefined;
  readonly formatSettings: SettingsFormat;
}

const NO_MASTER_BLOCK = { 2: { description: 'no master', retryable: true, levels: ['write', 'metadata_write'] } };

const SECTIONS: Record<string, (subject: StateSubject) => unknown> = {
  version: ({ state }) => state.version,
  master_node: ({ leaderId }) => leaderId ?? null,
  blocks: renderBlocks,
  nodes: ({ state }) => Object.fromEntries([...state.nodes].map(([id, node]) => [id, renderNode(node)])),
  metadata: renderMetadata,
  routing_table: ({ indices }) => ({ indices: byName(indices, renderRoutingTable) }),
  routing_nodes: renderRoutingNodes,
};

export const STATE_METRICS = Object.keys(SECTIONS);

export function renderClusterState(subject: StateSubject, metrics: ReadonlySet<string>): object {
  return {
    cluster_uuid: subject.state.clusterUuid || '_na_',
    state_uuid: metrics.has('version') ? subject.state.stateUuid : undefined,
    ...renderSections(SECTIONS, metrics, subject),
  };
}

function renderBlocks({ state, indices, leaderId }: StateSubject): object {
  const global = { ...(leaderId === undefined ? NO_MASTER_BLOCK : {}), ...blocksById(clusterBlocks(state)) };
  const blocked = indices.filter((index) => indexBlocks(index).length > 0);
  return {
    global: Object.keys(global).length > 0 ? global : undefined,
    indices: blocked.length > 0 ? byName(blocked, (index) => blocksById(indexBlocks(index))) : undefined,
  };
}

function blocksById(blocks: readonly Block[]): object {
  return Object.fromEntries(
    blocks.map(({ id, description, levels }) => [id, { description, retryable: false, levels }]),
  );
}

function renderMetadata({ state, indices, formatSettings }: StateSubject): object {
  const { committed = [], accepted = [], exclusions = [] } = state.voting ?? {};
  return {
    cluster_uuid: state.clusterUuid || '_na_',
    cluster_uuid_committed: state.clusterUuid !== '',
    ingest: renderStoredPipelines(state),
    cluster_coordination: {
      term: state.term,
      last_committed_config: committed,
      last_accepted_config: accepted,
      voting_config_exclusions: exclusions.map(({ nodeId, nodeName }) => ({
        node_id: nodeId,
        node_name: nodeName,
      })),
    },
    ...renderTemplateMetadata(state, formatSettings),
    indices: byName(indices, (index) => ({
      mapping_version: index.mappingVersion,
      settings_version: index.settingsVersion,
      routing_num_shards: index.routingShards,
      state: index.closed ? 'close' : 'open',
      settings: formatSettings(indexSettings(index).values),
      mappings: { _doc: decodeMapping(index.mapping) },
      aliases: [...index.aliases.keys()],
      primary_terms: byShard(index, (group) => group.primaryTerm),
      in_sync_allocations: byShard(index, (group) => group.inSync),
      rollover_info: renderRollovers(index),
    })),
  };
}

/** Shows a relocation once, at its source. */
function renderRoutingTable(index: IndexState): object {
  const renderGroup = (group: ShardGroup, shard: number): object[] =>
    configuredCopies(group).map((copy) => renderCopy({ index: index.name, shard, copy }));
  return { shards: byShard(index, renderGroup) };
}

/** Shows both ends of a relocation. */
function renderRoutingNodes({ state, indices }: StateSubject): object {
  const copies = groupBy(copiesOf(indices), ({ copy }) => copy.nodeId);
  const copiesOn = (nodeId: string): object[] => (copies.get(nodeId) ?? []).map(renderCopy);
  return {
    unassigned: copiesOn(''),
    nodes: Object.fromEntries(nodesWithRole(state, 'data').map(({ id }) => [id, copiesOn(id)])),
  };
}

function byName(indices: readonly IndexState[], render: (index: IndexState) => object): object {
  return Object.fromEntries(indices.map((index) => [index.name, render(index)]));
}

function byShard(index: IndexState, render: (group: ShardGroup, shard: number) => unknown): object {
  return Object.fromEntries(index.shards.map((group, shard) => [shard, render(group, shard)]));
}
