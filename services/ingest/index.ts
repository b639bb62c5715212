import { IngestServiceDefinition } from '#proto/internal/ingest.js';
import type { Transport } from '#shared/rpc/transport.js';
import { type Pipeline, runPipeline } from './pipeline.js';

export function startIngest({ transport }: { readonly transport: Transport }): void {
  // No API defines a pipeline yet, so every look-up fails.
  const pipelines = new Map<string, Pipeline>();
  transport.serve(IngestServiceDefinition, {
    run: ({ items }) => Promise.resolve({ results: items.map((item) => runPipeline(pipelines, item)) }),
  });
}
