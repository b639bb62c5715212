import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import type { Route } from '../../route.js';
import { readLeaderWait } from './policies.js';

const remove: Route = {
  endpoints: ['POST /:index/_ilm/remove'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => {
      // It is one change of the cluster state, so no index fails alone.
      await backend.lifecycle.unmanage(request, call);
      return { json: { has_failures: false, failed_indexes: [] } };
    };
  },
};

const retry: Route = {
  endpoints: ['POST /:index/_ilm/retry'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.lifecycle.retry(request, call) });
  },
};

const status: Route = {
  endpoints: ['GET /_ilm/status'],
  prepare({ params }) {
    const request = { freshness: readLeaderWait(params) };
    return async (backend, call) => {
      const { stopped } = await backend.lifecycle.getStatus(request, call);
      return { json: { operation_mode: stopped ? 'STOPPED' : 'RUNNING' } };
    };
  },
};

function switchTo(verb: 'start' | 'stop'): Route {
  return {
    endpoints: [`POST /_ilm/${verb}`],
    prepare({ params }) {
      const request = { stopped: verb === 'stop', timeouts: readChangeTimeouts(params) };
      return async (backend, call) => ({ json: await backend.lifecycle.setStatus(request, call) });
    },
  };
}

export const lifecycleOperationRoutes = [remove, retry, status, switchTo('start'), switchTo('stop')];
