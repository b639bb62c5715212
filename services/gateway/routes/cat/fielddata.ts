import type { Node } from '#proto/internal/state.js';
import { bytesByField } from '../../reports/field-sizes.js';
import { askNodes } from '../../reports/node-reports.js';
import { bytes, text } from './column.js';
import { nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

export const catFielddata = tableRoute<{ node: Node; field: string; sizeBytes: number }>({
  endpoints: ['GET /_cat/fielddata', 'GET /_cat/fielddata/:fields'],
  columns: [
    nodeColumn.id('id'),
    nodeColumn.host('host h'),
    nodeColumn.ip('ip'),
    nodeColumn.name('node n'),
    text('field f', 'field name', (row) => row.field),
    bytes('size s', 'memory that its fielddata takes', (row) => row.sizeBytes),
  ],
  prepare(params) {
    const patterns = params.list('fields');
    return async (backend, call) => {
      const { nodes } = await askNodes(backend, { shards: true }, call);
      return nodes.flatMap(({ node, shards }) =>
        bytesByField(shards, 'fielddataBytes', patterns).map(([field, sizeBytes]) => ({ node, field, sizeBytes })),
      );
    };
  },
});
