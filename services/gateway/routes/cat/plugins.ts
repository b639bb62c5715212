import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { text } from './column.js';
import { tableRoute } from './table.js';

/** Pleiad has no plugins. Tools ask all the same, to learn what they can use. */
export const catPlugins = tableRoute<Record<'id' | 'name' | 'component' | 'version' | 'description', string>>({
  endpoints: ['GET /_cat/plugins'],
  columns: [
    text('id', 'unique node id', (row) => row.id),
    text('name n', 'node name', (row) => row.name),
    text('component c', 'component', (row) => row.component),
    text('version v', 'component version', (row) => row.version),
    text('description d', 'plugin details', (row) => row.description),
  ],
  shown: 'name component version',
  prepare(params) {
    const freshness = readFreshness(params);
    return async (backend, call) => {
      await freshState(backend, freshness, call);
      return [];
    };
  },
});
