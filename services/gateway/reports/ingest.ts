import type { ClusterState } from '#proto/internal/state.js';
import { IngestCounts, type IngestStats, type PipelineStats } from '#proto/v1/nodes.js';

interface Definition {
  readonly processors: readonly Record<string, { readonly tag?: string }>[];
}

const IDLE = IngestCounts.create({ current: 0 });

export function renderStoredPipelines({ pipelines }: ClusterState): object | undefined {
  if (pipelines.size === 0) return undefined;
  return { pipeline: [...pipelines].map(([id, { definition }]) => ({ id, config: JSON.parse(definition) })) };
}

/** Lists every pipeline of the cluster, whether or not it has run on the node. */
export function renderIngestStats(stats: IngestStats | undefined, { pipelines }: ClusterState): object {
  const entries = [...pipelines].map(([id, { definition }]) => [
    id,
    renderPipeline(JSON.parse(definition) as Definition, stats?.pipelines.get(id)),
  ]);
  return { total: renderCounts(stats?.total ?? IDLE), pipelines: Object.fromEntries(entries) };
}

function renderPipeline({ processors }: Definition, stats: PipelineStats | undefined): object {
  return {
    ...renderCounts(stats?.counts ?? IDLE),
    processors: processors.flatMap(Object.entries).map(([type, { tag }], place) => ({
      [tag ? `${type}:${tag}` : type]: { type, stats: renderCounts(stats?.processors[place] ?? IngestCounts.create()) },
    })),
  };
}

function renderCounts({ count, timeMs, current, failed }: IngestCounts): object {
  return { count, time_in_millis: Math.floor(timeMs), current, failed };
}
