import type { CopyCounts, HealthResponse } from '#proto/v1/cluster.js';
import { colourOf, COLOURS } from '../health.js';
import { gauge, type Metric, type Sample } from './exposition.js';

export interface ClusterFigures extends HealthResponse {
  readonly hasLeader: boolean;
}

const COPY_STATES = ['active', 'relocating', 'initializing', 'unassigned'] as const;

export const CLUSTER_METRICS: readonly Metric<ClusterFigures>[] = [
  gauge('cluster_health', '1 for the colour that the cluster has.', ({ copies }) => colours(copies)),
  gauge('cluster_has_master', 'Whether this gateway knows an elected master.', ({ hasLeader }) => Number(hasLeader)),
  gauge('cluster_nodes', 'Nodes in the cluster.', ({ nodes }) => nodes),
  gauge('cluster_data_nodes', 'Nodes with the data role.', ({ dataNodes }) => dataNodes),
  gauge('cluster_shard_copies', 'Shard copies by state. A relocating copy is active too.', ({ copies }) =>
    COPY_STATES.map((state) => ({ labels: { state }, value: copies?.[state] })),
  ),
  gauge('index_health', '1 for the colour that the index has.', ({ indices }) =>
    indices.flatMap(({ index, copies }) => colours(copies, { index })),
  ),
];

function colours(copies: CopyCounts | undefined, labels = {}): Sample[] {
  const actual = copies && colourOf(copies.status);
  return COLOURS.map((status) => ({ labels: { ...labels, status }, value: Number(status === actual) }));
}
