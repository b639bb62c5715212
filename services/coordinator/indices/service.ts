import type { IndexServiceDefinition } from '#proto/v1/indices.js';
import type { Service } from '#shared/rpc/service.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { analyzeText } from './analyze.js';
import { createIndex } from './create.js';
import { addBlock, closeIndices, openIndices } from './open-close.js';
import { resizeIndex } from './resize.js';
import { rollOver } from './rollover.js';
import { listSearchShards } from './search-shards.js';
import { selectIndices } from './select.js';
import { gatherStats } from './stats.js';
import { listStores } from './stores.js';
import { clearCache, flush, forceMerge, refresh } from './upkeep.js';

export function createIndexService(context: CoordinatorContext): Service<typeof IndexServiceDefinition> {
  return {
    create: (request) => createIndex(context, request),
    resize: (request) => resizeIndex(context, request),
    delete: (request) => commit(context, request.timeouts, (master) => master.deleteIndex(request)),
    rollover: (request) => rollOver(context, request),
    open: (request) => openIndices(context, request),
    close: (request) => closeIndices(context, request),
    addBlock: (request) => addBlock(context, request),
    putSettings: (request) => commit(context, request.timeouts, (master) => master.putIndexSettings(request)),
    putMapping: (request) => commit(context, request.timeouts, (master) => master.putMapping(request)),
    async get(request) {
      const selected = selectIndices(await freshState(context, request.freshness), request.indices, 'metadata_read');
      return {
        indices: selected.map(({ name, uuid, settings, mapping, aliases, closed }) => ({
          name,
          uuid,
          settings,
          mappings: mapping,
          aliases,
          closed,
        })),
      };
    },

    analyze: (request) => analyzeText(context, request),
    refresh: (request) => refresh(context, request),
    clearCache: (request) => clearCache(context, request),
    flush: (request) => flush(context, request),
    forceMerge: (request) => forceMerge(context, request),
    stats: (request) => gatherStats(context, request),
    stores: (request) => listStores(context, request),
    searchShards: (request) => listSearchShards(context, request),
  };
}
