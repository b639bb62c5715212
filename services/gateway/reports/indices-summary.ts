// The `indices` of `_cluster/stats`.
import type { ClusterState } from '#proto/internal/state.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { countAnalysis, countFieldTypes } from './type-usage.js';
import { completionSection, fielddataSection } from './field-sizes.js';
import { spreadOf } from './quantities.js';
import { UNCOUNTED_SECTIONS, figuresOf } from './shard-figures.js';
import { groupBy, primariesOf } from './shard-groups.js';

export function summarizeIndices(copies: readonly ShardStats[], state: ClusterState): object {
  const byIndex = [...groupBy(copies, (copy) => copy.indexUuid).values()];
  const { store, segments } = figuresOf(copies);
  const { query_cache } = UNCOUNTED_SECTIONS;
  const indices = [...state.indices.values()];
  return {
    count: byIndex.length,
    shards: byIndex.length > 0 ? summarizeShards(copies, byIndex) : {},
    docs: figuresOf(primariesOf(copies)).docs,
    store,
    fielddata: fielddataSection(copies),
    query_cache,
    completion: completionSection(copies),
    segments,
    mappings: { field_types: countFieldTypes(indices) },
    analysis: countAnalysis(indices),
  };
}

function summarizeShards(copies: readonly ShardStats[], byIndex: ShardStats[][]): object {
  return {
    total: copies.length,
    primaries: primariesOf(copies).length,
    replication: replicationOf(copies),
    index: {
      shards: spreadOf(byIndex.map((ofIndex) => ofIndex.length)),
      primaries: spreadOf(byIndex.map((ofIndex) => primariesOf(ofIndex).length)),
      replication: spreadOf(byIndex.map(replicationOf)),
    },
  };
}

/** Replicas for each primary. */
function replicationOf(copies: readonly ShardStats[]): number {
  const primaries = primariesOf(copies).length;
  return primaries === 0 ? 0 : (copies.length - primaries) / primaries;
}
