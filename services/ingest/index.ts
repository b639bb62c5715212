import { IngestServiceDefinition } from '#proto/internal/ingest.js';
import type { NodeStats } from '#proto/v1/nodes.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Settings } from '#shared/settings/setting.js';
import { packBatch, splitIntoBatches, unpackResults } from './batches.js';
import { Statistics } from './statistics.js';
import { IngestWorkers } from './workers/ingest-workers.js';

interface IngestContext {
  readonly runtime: Runtime;
  readonly settings: Settings;
  readonly transport: Transport;
  readonly view: ClusterView;
}

export interface IngestRole {
  stats(): Partial<NodeStats>;
  stop(): Promise<void>;
}

/** Serves pipelines. Processors are loaded and run only by worker threads, which start when there is work for them. */
export function startIngest({ runtime, settings, transport, view }: IngestContext): IngestRole {
  const workers = new IngestWorkers(runtime.log, settings, view);
  const statistics = new Statistics(view);

  transport.serve(IngestServiceDefinition, {
    async run({ items, stateVersion }) {
      await view.catchUp(stateVersion);
      const batches = splitIntoBatches(items).map(async (batch) => {
        const output = await statistics.count(batch, () => workers.run('run', packBatch(batch)));
        return unpackResults(batch, output);
      });
      return { results: (await Promise.all(batches)).flat() };
    },

    async simulate(request) {
      await view.catchUp(request.stateVersion);
      return workers.run('simulate', request);
    },

    getGrokPatterns: async () => ({ patterns: new Map((await import('./patterns/grok-library.js')).GROK_PATTERNS) }),
  });

  return {
    stats: () => ({ ingest: statistics.report(), threadPools: [workers.stats()] }),
    stop: () => workers.stop(),
  };
}
