import type { PipelineStats } from '#proto/v1/nodes.js';
import type { Definitions } from '../workers/protocol.js';
import { Pipeline } from './pipeline.js';

/** The pipelines of one cluster state, each compiled when it is first needed. */
export class Catalog {
  private readonly compiled = new Map<string, Pipeline>();

  constructor(readonly definitions: Definitions) {}

  pipeline(id: string): Pipeline | undefined {
    const known = this.compiled.get(id);
    if (known !== undefined) return known;
    const stored = this.definitions.pipelines.get(id);
    if (stored === undefined) return undefined;
    const pipeline = new Pipeline(id, stored.definition, this);
    this.compiled.set(id, pipeline);
    return pipeline;
  }

  /** By id, what has been measured since the last call. */
  takeStats(): Map<string, PipelineStats> {
    const all = new Map<string, PipelineStats>();
    for (const [id, pipeline] of this.compiled) {
      const stats = pipeline.takeStats();
      if (stats !== undefined) all.set(id, stats);
    }
    return all;
  }
}
