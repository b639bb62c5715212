import type { Node } from '#proto/internal/state.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

export const catMaster = tableRoute<{ node: Node | undefined }>({
  endpoints: ['GET /_cat/master', 'GET /_cat/cluster_manager'],
  columns: [nodeColumn.id('id'), nodeColumn.host('host h'), nodeColumn.ip('ip'), nodeColumn.name('node n')],
  prepare(params) {
    const freshness = readFreshness(params);
    return async (backend, call) => {
      await freshState(backend, freshness, call);
      return [{ node: backend.view.leader }];
    };
  },
});
