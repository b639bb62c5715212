import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { askNodes, type ReportingNode } from '../../reports/node-reports.js';
import { text } from './column.js';
import { nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

export const catNodeAttributes = tableRoute<ReportingNode & { name: string; value: string }>({
  endpoints: ['GET /_cat/nodeattrs'],
  columns: [
    nodeColumn.name('node name'),
    nodeColumn.id('id nodeId'),
    text('pid p', 'process id', ({ info }) => info?.pid),
    nodeColumn.host('host h'),
    nodeColumn.ip('ip i'),
    nodeColumn.port('port po'),
    text('attr attr.name', 'attribute name', (row) => row.name),
    text('value attr.value', 'attribute value', (row) => row.value),
  ],
  shown: 'node host ip attr value',
  prepare(params) {
    const freshness = readFreshness(params);
    return async (backend, call) => {
      await freshState(backend, freshness, call);
      const { nodes } = await askNodes(backend, { info: true }, call);
      return nodes.flatMap((report) =>
        [...report.node.attributes].map(([name, value]) => ({ ...report, name, value })),
      );
    };
  },
});
