import type { DataServiceDefinition } from '#proto/internal/data.js';
import type { Service } from '#shared/rpc/service.js';
import type { DataContext } from './context.js';
import { fieldSizes } from './read/field-sizes.js';
import { getDocuments } from './read/get.js';
import type { Searcher } from './read/searcher.js';
import { bytesOnDisk, shardStats } from './read/shard-stats.js';
import type { Shards } from './shards.js';
import { diskFull } from './store/segment-store.js';
import type { Pressure } from './write/pressure.js';

export function createDataService(
  { space, workers }: DataContext,
  shards: Shards,
  searcher: Searcher,
  pressure: Pressure,
): Service<typeof DataServiceDefinition> {
  return {
    async write(request, call) {
      const writer = await (await shards.find(request.target)).writer();
      const bytes = request.items.reduce((sum, { source }) => sum + source.length, 0);
      if (!space.claim(bytes)) throw diskFull('a write');
      return pressure.bear(bytes, () => writer.write(request, call));
    },

    async finishWrites(target) {
      await (await (await shards.find(target)).writer()).finish();
      return {};
    },

    get: async (request) => ({ documents: await getDocuments(await shards.find(request.target), request) }),

    inspect: (request, call) => searcher.inspect(request, call?.cancellation),
    survey: (request, call) => searcher.survey(request, call?.cancellation),

    query: (request, call) => searcher.query(request, call),

    fetch: async (request, call) => ({ hits: await searcher.fetch(request, call) }),

    transformDocuments: (request, call) => workers.run('transform', request, { cancellation: call?.cancellation }),
    executeScript: (request, call) => workers.run('executeScript', request, { cancellation: call?.cancellation }),

    openContext: async ({ target, kind, keepAliveMs, owner }) => ({
      id: searcher.held.open(await shards.find(target), kind, keepAliveMs, owner),
    }),

    releaseContexts: async (request) => ({ count: searcher.held.release(request) }),

    async clearCache({ target, requests, segments }) {
      const shard = await shards.find(target);
      if (requests) searcher.cache.clear(shard);
      if (segments) shard.context.workers.reopen(shard.activeEngine().segments.current);
      return {};
    },

    async refresh(target) {
      await (await shards.find(target)).activeEngine().refresh();
      return {};
    },

    async flush({ target, force, skipIfOngoing }) {
      const { flusher } = (await shards.find(target)).activeEngine();
      if (!(skipIfOngoing && flusher.isFlushing)) await flusher.flushAsAsked(force);
      return {};
    },

    async forceMerge({ target, maxSegments, onlyExpungeDeletes, flush }) {
      const engine = (await shards.find(target)).activeEngine();
      await engine.refresh();
      await engine.merger.force(maxSegments, onlyExpungeDeletes);
      if (flush) await engine.flusher.flush(false);
      return {};
    },

    async stats({ indexUuids }) {
      const wanted = [...shards.open.values()].filter(
        ({ id }) => indexUuids.length === 0 || indexUuids.includes(id.indexUuid),
      );
      const reports = wanted.map(async (shard) => ({ ...shardStats(shard), ...(await fieldSizes(shard)) }));
      return { shards: await Promise.all(reports) };
    },

    listStores: async ({ indexUuids }) => ({ copies: await shards.stored(indexUuids) }),

    async diskUsage() {
      const shardBytes = new Map<string, number>();
      for (const { id, copy } of shards.open.values()) {
        if (copy.engine !== undefined) shardBytes.set(`${id.indexUuid}/${id.shard}`, bytesOnDisk(copy.engine));
      }
      return { ...(await space.usage()), shardBytes };
    },
  };
}
