import { resolveDatesIn } from '#shared/cluster/names/date-math-names.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { readMetrics } from '../../dialect/metrics.js';
import { readSettingsFormat } from '../../dialect/settings-format.js';
import { renderClusterState, STATE_METRICS } from '../../reports/cluster-state.js';
import type { Route } from '../../route.js';

export const clusterState: Route = {
  endpoints: ['GET /_cluster/state', 'GET /_cluster/state/:metric', 'GET /_cluster/state/:metric/:index'],
  prepare(request) {
    const { params } = request;
    const metrics = readMetrics(request, 'metric', STATE_METRICS);
    const selector = readIndexSelector(params);
    // Hidden indices are part of the whole state, though a pattern passes over them.
    const defaults = { ignoreUnavailable: true, expandWildcards: [selector.expressions.length === 0 ? 'all' : 'open'] };
    const expressions = selector.expressions.map((expression) => resolveDatesIn(expression, Date.now()));
    const freshness = readFreshness(params);
    const formatSettings = readSettingsFormat(params);

    return async (backend, call) => {
      const state = await freshState(backend, freshness, call);
      const indices = resolveIndices(state, { ...selector, expressions }, defaults);
      const subject = { state, indices, leaderId: backend.view.leader?.id, formatSettings };
      return { json: { cluster_name: state.clusterName, ...renderClusterState(subject, metrics) } };
    };
  },
};
