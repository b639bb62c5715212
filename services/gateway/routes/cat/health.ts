import { HealthRequest, type HealthResponse } from '#proto/v1/cluster.js';
import { formatDuration, formatPercent } from '../../reports/quantities.js';
import { activePercentOf, colourOf } from '../../reports/health.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { count, figure, text, type Column } from './column.js';
import { timeColumns } from './common-columns.js';
import { tableRoute } from './table.js';

const healthColumns: Column<HealthResponse>[] = [
  text('cluster cl', 'cluster name', (health) => health.clusterName),
  text('status st', 'green, yellow or red', ({ copies }) => copies && colourOf(copies.status)),
  count('node.total nt nodeTotal', 'nodes', (health) => health.nodes),
  count('node.data nd nodeData', 'data nodes', (health) => health.dataNodes),
  count('shards sh shards.total shardsTotal', 'active copies', ({ copies }) => copies?.active),
  count('pri p shards.primary shardsPrimary', 'active primaries', ({ copies }) => copies?.activePrimaries),
  count('relo r shards.relocating shardsRelocating', 'relocating copies', ({ copies }) => copies?.relocating),
  count('init i shards.initializing shardsInitializing', 'initializing copies', ({ copies }) => copies?.initializing),
  count('unassign u shards.unassigned shardsUnassigned', 'unassigned copies', ({ copies }) => copies?.unassigned),
  count('unassign.pri up shardsUnassignedPrimary', 'unassigned primaries', ({ copies }) => copies?.unassignedPrimaries),
  count('pending_tasks pt pendingTasks', 'changes that wait for the master', (health) => health.pendingTasks),
  figure('max_task_wait_time mtwt maxTaskWaitTime', 'longest wait of one of them', (health) =>
    health.pendingTasks === 0 ? '-' : formatDuration(health.longestTaskWaitMs),
  ),
  figure(
    'active_shards_percent asp activeShardsPercent',
    'share of the copies that is active',
    ({ copies }) => copies && formatPercent(activePercentOf(copies)),
  ),
];

const isTime = (name: string): boolean => timeColumns.some((column) => column.name === name);

export const catHealth = tableRoute<HealthResponse & { nowMs: number }>({
  endpoints: ['GET /_cat/health'],
  columns: [...timeColumns, ...healthColumns],
  adjust: (names, params) => (params.boolean('ts') === false ? names.filter((name) => !isTime(name)) : names),
  prepare(params) {
    const request = HealthRequest.create({ freshness: readFreshness(params) });
    return async (backend, call) => [{ ...(await backend.cluster.health(request, call)), nowMs: Date.now() }];
  },
});
