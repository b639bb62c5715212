import type { ThreadPoolStats } from '#proto/v1/nodes.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { askNodes, type ReportingNode } from '../../reports/node-reports.js';
import { count, text } from './column.js';
import { nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

export const catThreadPool = tableRoute<ReportingNode & { pool: ThreadPoolStats }>({
  endpoints: ['GET /_cat/thread_pool', 'GET /_cat/thread_pool/:thread_pool_patterns'],
  columns: [
    nodeColumn.name('node_name nn'),
    nodeColumn.id('node_id id'),
    text('ephemeral_node_id eid', 'id of this run of the node', ({ node }) => node.ephemeralId),
    text('pid p', 'process id', ({ info }) => info?.pid),
    nodeColumn.host('host h'),
    nodeColumn.ip('ip i'),
    nodeColumn.port('port po'),
    text('name n', 'pool name', ({ pool }) => pool.name),
    count('active a', 'threads at work', ({ pool }) => pool.active),
    count('pool_size psz', 'threads that have been started', ({ pool }) => pool.threads),
    count('queue q', 'tasks that wait for a thread', ({ pool }) => pool.queued),
    count('rejected r', 'tasks turned away', ({ pool }) => pool.rejected),
    count('completed c', 'tasks done', ({ pool }) => pool.completed),
  ],
  shown: 'node_name name active queue rejected',
  prepare(params) {
    const freshness = readFreshness(params);
    const matchers = (params.list('thread_pool_patterns') ?? ['*']).map(wildcardMatcher);

    return async (backend, call) => {
      await freshState(backend, freshness, call);
      const { nodes } = await askNodes(backend, { info: true, stats: true }, call);
      const rows = nodes.flatMap((report) => (report.stats?.threadPools ?? []).map((pool) => ({ ...report, pool })));
      return rows.filter(({ pool }) => matchers.some((matches) => matches(pool.name)));
    };
  },
});
