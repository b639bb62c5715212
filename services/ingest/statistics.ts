import type { WriteItem } from '#proto/v1/documents.js';
import { IngestCounts, type IngestStats, type PipelineStats } from '#proto/v1/nodes.js';
import type { Pipeline } from '#proto/v1/pipelines.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import type { BatchOutput } from './workers/protocol.js';

/** Adds up what the workers have measured. */
export class Statistics {
  private readonly total = IngestCounts.create();
  /** A pipeline that is changed or deleted takes its figures with it. */
  private readonly pipelines = new WeakMap<Pipeline, PipelineStats>();
  private readonly underWay = new Set<readonly WriteItem[]>();

  constructor(private readonly view: ClusterView) {}

  async count(batch: readonly WriteItem[], run: () => Promise<BatchOutput>): Promise<BatchOutput> {
    const { pipelines } = this.view.state;
    this.underWay.add(batch);
    const output = await run().finally(() => this.underWay.delete(batch));
    add(this.total, output.stats.total);
    for (const [id, { counts, processors }] of output.stats.pipelines) {
      const pipeline = pipelines.get(id);
      if (pipeline === undefined) continue;
      const known = this.of(pipeline);
      add(known.counts as IngestCounts, counts);
      processors.forEach((added, place) => add((known.processors[place] ??= IngestCounts.create()), added));
    }
    return output;
  }

  report(): IngestStats {
    const items = [...this.underWay].flat();
    const current = new Map<string | undefined, number>();
    for (const { pipeline } of items) current.set(pipeline, (current.get(pipeline) ?? 0) + 1);
    const pipelines = [...this.view.state.pipelines].map(([id, pipeline]): [string, PipelineStats] => {
      const { counts, processors } = this.of(pipeline);
      return [id, { counts: IngestCounts.create({ ...counts, current: current.get(id) ?? 0 }), processors }];
    });
    return { total: { ...this.total, current: items.length }, pipelines: new Map(pipelines) };
  }

  private of(pipeline: Pipeline): PipelineStats {
    const stats = this.pipelines.get(pipeline) ?? { counts: IngestCounts.create(), processors: [] };
    this.pipelines.set(pipeline, stats);
    return stats;
  }
}

function add(sum: IngestCounts, added: IngestCounts | undefined): void {
  sum.count += added?.count ?? 0;
  sum.failed += added?.failed ?? 0;
  sum.timeMs += added?.timeMs ?? 0;
}
