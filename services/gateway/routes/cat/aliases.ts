import type { Alias } from '#proto/v1/names.js';
import { readAliasQuery } from '../names/get-aliases.js';
import { text } from './column.js';
import { tableRoute } from './table.js';

interface Row extends Alias {
  readonly name: string;
  readonly index: string;
}

export const catAliases = tableRoute<Row>({
  endpoints: ['GET /_cat/aliases', 'GET /_cat/aliases/:name'],
  columns: [
    text('alias a', 'alias name', (row) => row.name),
    text('index i idx', 'index that it points to', (row) => row.index),
    text('filter f fi', 'whether it has a filter', (row) => (row.filter === '' ? '-' : '*')),
    text('routing.index ri routingIndex', 'routing of writes', (row) => row.indexRouting ?? '-'),
    text('routing.search rs routingSearch', 'routing of searches', (row) => row.searchRouting ?? '-'),
    text('is_write_index w isWriteIndex', 'whether the index takes its writes', (row) => `${row.isWriteIndex ?? '-'}`),
  ],
  prepare(params) {
    const request = readAliasQuery(params);
    return async (backend, call) => {
      const { indices } = await backend.aliases.getAliases(request, call);
      return indices.flatMap(({ index, aliases }) => [...aliases].map(([name, alias]) => ({ ...alias, name, index })));
    };
  },
});
