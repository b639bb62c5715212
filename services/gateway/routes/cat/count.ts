import { readIndexSelector } from '../../dialect/index-selector.js';
import { text } from './column.js';
import { timeColumns } from './common-columns.js';
import { tableRoute } from './table.js';

const COUNT_ALL = JSON.stringify({ size: 0, track_total_hits: true });

export const catCount = tableRoute<{ nowMs: number; documents: number | undefined }>({
  endpoints: ['GET /_cat/count', 'GET /_cat/count/:index'],
  columns: [...timeColumns, text('count dc docs.count docsCount', 'searchable documents', (row) => row.documents)],
  prepare(params) {
    const indices = readIndexSelector(params);
    return async (backend, call) => {
      const { total } = await backend.search.search({ indices, body: COUNT_ALL, routing: [] }, call);
      return [{ nowMs: Date.now(), documents: total?.value }];
    };
  },
});
