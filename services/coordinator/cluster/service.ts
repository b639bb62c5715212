import type { ClusterServiceDefinition } from '#proto/v1/cluster.js';
import type { Service } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { reportHealth } from './health.js';
import { askLeader, commit, freshState } from './leader.js';
import { reportNodes } from './nodes.js';

export function createClusterService(context: CoordinatorContext): Service<typeof ClusterServiceDefinition> {
  return {
    health: (request, call) => reportHealth(context, request, call),
    nodes: (request) => reportNodes(context, request),
    async getSettings({ freshness }) {
      const state = await freshState(context, freshness);
      return { persistent: state.persistentSettings, transient: state.transientSettings };
    },

    currentVersion: (request) =>
      askLeader(context, request.masterTimeoutMs, (master) => master.currentVersion(request)),
    pendingTasks: (request) => askLeader(context, request.masterTimeoutMs, (master) => master.pendingTasks(request)),
    explainAllocation: (request) =>
      askLeader(context, request.masterTimeoutMs, (master) => master.explainAllocation(request)),
    putSettings: (request) =>
      askLeader(context, request.timeouts?.masterTimeoutMs, (master) => master.putClusterSettings(request)),
    reroute: (request) => askLeader(context, request.timeouts?.masterTimeoutMs, (master) => master.reroute(request)),
    addVotingExclusions: (request) =>
      commit(context, request.timeouts, (master) => master.addVotingExclusions(request)),
    clearVotingExclusions: (request) =>
      commit(context, request.timeouts, (master) => master.clearVotingExclusions(request)),
  };
}
