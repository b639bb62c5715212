import type { Route } from '../route.js';
import { catRoutes } from './cat/tables.js';
import { explainAllocation } from './cluster/allocation-explain.js';
import { clusterHealth } from './cluster/health.js';
import { pendingTasks } from './cluster/pending-tasks.js';
import { remoteInfo } from './cluster/remote-info.js';
import { reroute } from './cluster/reroute.js';
import { getClusterSettings, putClusterSettings } from './cluster/settings.js';
import { clusterState } from './cluster/state.js';
import { clusterStats } from './cluster/stats.js';
import { addVotingExclusions, clearVotingExclusions } from './cluster/voting-exclusions.js';
import { analyze } from './indices/analyze.js';
import { createIndex } from './indices/create.js';
import { deleteIndex } from './indices/delete.js';
import { getIndex, indexExists } from './indices/get.js';
import { getFieldMapping, getMapping, putMapping } from './indices/mapping.js';
import { addBlock, closeIndex, openIndex } from './indices/open-close.js';
import { indexRecovery } from './indices/recovery.js';
import { resizeRoutes } from './indices/resize.js';
import { rollover } from './indices/rollover.js';
import { searchShards } from './indices/search-shards.js';
import { indexSegments } from './indices/segments.js';
import { getIndexSettings, putIndexSettings } from './indices/settings.js';
import { shardStores } from './indices/shard-stores.js';
import { indexStats } from './indices/stats.js';
import { clearCache, flush, forceMerge, refresh, syncedFlush } from './indices/upkeep.js';
import { consolePage } from './monitoring/console.js';
import { metrics } from './monitoring/metrics.js';
import { aliasExists, getAliases } from './names/get-aliases.js';
import { resolveIndex } from './names/resolve-index.js';
import { deleteAlias, putAlias, updateAliases } from './names/update-aliases.js';
import { nodesInfo } from './nodes/info.js';
import { nodesStats } from './nodes/stats.js';
import { apiKeyRoutes } from './security/api-keys.js';
import { roleRoutes } from './security/roles.js';
import { userRoutes } from './security/users.js';
import { snapshotRoutes } from './snapshots/registry.js';
import { dataStreamRoutes } from './templates/data-streams.js';
import { templateRoutes } from './templates/templates.js';

/** The routes that manage and show indices, the cluster and its nodes. */
export const adminRoutes: readonly Route[] = [
  createIndex,
  deleteIndex,
  ...resizeRoutes,
  openIndex,
  closeIndex,
  addBlock,
  getIndex,
  indexExists,
  getIndexSettings,
  putIndexSettings,
  getMapping,
  getFieldMapping,
  putMapping,
  analyze,
  refresh,
  clearCache,
  flush,
  syncedFlush,
  forceMerge,
  indexStats,
  indexSegments,
  indexRecovery,
  shardStores,
  searchShards,
  rollover,
  ...templateRoutes,
  ...dataStreamRoutes,

  updateAliases,
  putAlias,
  deleteAlias,
  getAliases,
  aliasExists,
  resolveIndex,

  clusterHealth,
  clusterState,
  clusterStats,
  getClusterSettings,
  putClusterSettings,
  pendingTasks,
  remoteInfo,
  reroute,
  explainAllocation,
  addVotingExclusions,
  clearVotingExclusions,

  nodesInfo,
  nodesStats,
  metrics,
  consolePage,
  ...userRoutes,
  ...roleRoutes,
  ...apiKeyRoutes,
  ...snapshotRoutes,
  ...catRoutes,
];
