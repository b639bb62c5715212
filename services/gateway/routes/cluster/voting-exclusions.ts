import { illegalArgument } from '#shared/errors/common.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import type { Route } from '../../route.js';

export const addVotingExclusions: Route = {
  endpoints: ['POST /_cluster/voting_config_exclusions', 'POST /_cluster/voting_config_exclusions/:node_name'],
  prepare({ params }) {
    const lists = ['node_ids', 'node_names', 'node_name'].map((name) => params.list(name) ?? []);
    if (lists.filter((list) => list.length > 0).length !== 1) {
      throw illegalArgument(
        'Please set node identifiers correctly. One and only one of [node_name], [node_names] and [node_ids] has to be set',
      );
    }
    const [nodeIds, ...names] = lists;
    const request = { nodeIds, nodeNames: names.flat(), timeouts: readChangeTimeouts(params) };

    return async (backend, call) => {
      await backend.cluster.addVotingExclusions(request, call);
      return { text: '' };
    };
  },
};

export const clearVotingExclusions: Route = {
  endpoints: ['DELETE /_cluster/voting_config_exclusions'],
  prepare({ params }) {
    const skipWaitForRemoval = params.boolean('wait_for_removal') === false;
    const request = { skipWaitForRemoval, timeouts: readChangeTimeouts(params) };

    return async (backend, call) => {
      await backend.cluster.clearVotingExclusions(request, call);
      return { text: '' };
    };
  },
};
