import type { Route } from '../../route.js';
import { catAliases } from './aliases.js';
import { catAllocation } from './allocation.js';
import { catCount } from './count.js';
import { catFielddata } from './fielddata.js';
import { catHealth } from './health.js';
import { catIndices } from './indices.js';
import { catMaster } from './master.js';
import { catNodeAttributes } from './nodeattrs.js';
import { catNodes } from './nodes.js';
import { catPendingTasks } from './pending-tasks.js';
import { catPlugins } from './plugins.js';
import { catRecovery } from './recovery.js';
import { catSegments } from './segments.js';
import { catShards } from './shards.js';
import { catRepositories, catSnapshots } from './snapshots.js';
import { catTemplates } from './templates.js';
import { catTasks } from './tasks.js';
import { catThreadPool } from './thread-pool.js';

const tables: Route[] = [
  catAliases,
  catAllocation,
  catCount,
  catFielddata,
  catHealth,
  catIndices,
  catMaster,
  catNodeAttributes,
  catNodes,
  catPendingTasks,
  catPlugins,
  catRecovery,
  catRepositories,
  catSegments,
  catShards,
  catSnapshots,
  catTemplates,
  catTasks,
  catThreadPool,
];

const listTables: Route = {
  endpoints: ['GET /_cat'],
  prepare() {
    const endpoints = tables.flatMap((table) => table.endpoints);
    const paths = endpoints.map((endpoint) => endpoint.replace('GET ', '').replace(/:(\w+)/, '{$1}'));
    return () => Promise.resolve({ text: `=^.^=\n${paths.join('\n')}\n` });
  },
};

export const catRoutes: Route[] = [listTables, ...tables];
