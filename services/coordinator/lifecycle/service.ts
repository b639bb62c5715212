import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexLifecycle, LifecycleServiceDefinition, PolicyDescription } from '#proto/v1/lifecycle.js';
import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { agedFromMs, createdAtMs, indicesWithPolicy, policyNameOf, policyNotFound } from '#shared/cluster/lifecycle.js';
import { layersOf, settingsOf } from '#shared/cluster/templates.js';
import type { Service } from '#shared/rpc/service.js';
import { lifecycleSettings } from '#shared/settings/lifecycle-settings.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';

export function createLifecycleService(context: CoordinatorContext): Service<typeof LifecycleServiceDefinition> {
  return {
    putPolicy: (request) => commit(context, request.timeouts, (master) => master.putPolicy(request)),
    deletePolicy: (request) => commit(context, request.timeouts, (master) => master.deletePolicy(request)),
    unmanage: (request) => commit(context, request.timeouts, (master) => master.unmanageIndices(request)),
    retry: (request) => commit(context, request.timeouts, (master) => master.retryLifecycle(request)),
    setStatus: (request) => commit(context, request.timeouts, (master) => master.setLifecycleStatus(request)),
    getStatus: async ({ freshness }) => ({ stopped: (await freshState(context, freshness)).lifecycleStopped }),

    async getPolicies({ names, freshness }) {
      const state = await freshState(context, freshness);
      const wanted = names.length > 0 ? new Set(names) : state.lifecyclePolicies.keys();
      return { policies: [...wanted].map((name) => describePolicy(state, name)) };
    },

    async explain({ indices, onlyManaged, onlyErrors, freshness }) {
      const state = await freshState(context, freshness);
      const nowMs = context.runtime.clock.now();
      const all = resolveIndices(state, indices).map((index) => explainIndex(state, index, nowMs));
      return { indices: all.filter((each) => (onlyErrors ? hasFailed(each) : !onlyManaged || each.policy !== '')) };
    },
  };
}

function describePolicy(state: ClusterState, name: string): PolicyDescription {
  const policy = state.lifecyclePolicies.get(name);
  if (policy === undefined) throw policyNotFound(name);
  const indices = indicesWithPolicy(state, name).map((index) => index.name);
  const dataStreams = new Set(indices.flatMap((index) => dataStreamOf(state, index)?.name ?? []));
  const indexTemplates = [...state.indexTemplates]
    .filter(([, template]) => settingsOf(layersOf(state, template)).get(lifecycleSettings.policy) === name)
    .map(([templateName]) => templateName);
  return { name, policy, indices, dataStreams: [...dataStreams], indexTemplates };
}

function explainIndex(state: ClusterState, index: IndexState, nowMs: number): IndexLifecycle {
  const policy = policyNameOf(index);
  return {
    index: index.name,
    policy,
    policyMissing: policy !== '' && !state.lifecyclePolicies.has(policy),
    createdAtMs: createdAtMs(index),
    agedFromMs: agedFromMs(index),
    ageMs: Math.max(0, nowMs - agedFromMs(index)),
    progress: policy === '' ? undefined : index.lifecycle,
  };
}

function hasFailed({ policyMissing, progress }: IndexLifecycle): boolean {
  return policyMissing || progress?.failure !== undefined;
}
