// What users may change: the policies, which indices follow them, and whether they run.
import type { MasterServiceDefinition } from '#proto/internal/master.js';
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { LifecyclePolicy, type PutPolicyRequest } from '#proto/v1/lifecycle.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { indicesWithPolicy, policyNotFound } from '#shared/cluster/lifecycle.js';
import { withIndices, withSettings } from '#shared/cluster/state.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { Service } from '#shared/rpc/service.js';
import { lifecycleSettings } from '#shared/settings/lifecycle-settings.js';
import { commit } from '../commit.js';
import type { MasterContext } from '../context.js';
import { validatePolicy } from './policy.js';

const NAME_BYTES_MAX = 255;
/** Every node holds all policies. */
const POLICIES_MAX = 1000;
const POLICY_BYTES_MAX = 16 << 10;

type Requests = 'putPolicy' | 'deletePolicy' | 'unmanageIndices' | 'retryLifecycle' | 'setLifecycleStatus';

export function lifecycleRequests(context: MasterContext): Pick<Service<typeof MasterServiceDefinition>, Requests> {
  return {
    putPolicy: (request) =>
      commit(context, `put-lifecycle [${request.name}]`, request.timeouts, (state) =>
        putPolicy(state, request, context.runtime.clock.now()),
      ),
    deletePolicy: ({ name, timeouts }) =>
      commit(context, `delete-lifecycle [${name}]`, timeouts, (state) => deletePolicy(state, name)),
    unmanageIndices: ({ indices, timeouts }) =>
      commit(context, 'remove-lifecycle', timeouts, (state) => updateIndices(state, indices, unmanage)),
    retryLifecycle: ({ indices, timeouts }) =>
      commit(context, 'retry-lifecycle', timeouts, (state) => updateIndices(state, indices, retry)),
    setLifecycleStatus: ({ stopped, timeouts }) =>
      commit(context, 'lifecycle-status', timeouts, (state) =>
        state.lifecycleStopped === stopped ? state : { ...state, lifecycleStopped: stopped },
      ),
  };
}

export function putPolicy(state: ClusterState, { name, policy }: PutPolicyRequest, nowMs: number): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  if (!/^[^_, ][^, ]*$/.test(name) || Buffer.byteLength(name) > NAME_BYTES_MAX) {
    throw illegalArgument(
      `invalid policy name [${name}]: it must have 1 to ${NAME_BYTES_MAX} bytes, no comma or space, and no leading '_'`,
    );
  }
  if (policy === undefined) throw validationFailed('policy is missing');
  if (LifecyclePolicy.encode(policy).finish().length > POLICY_BYTES_MAX) {
    throw illegalArgument(`policy [${name}] is larger than [${POLICY_BYTES_MAX >> 10}kb]`);
  }
  validatePolicy(policy);
  const version = (state.lifecyclePolicies.get(name)?.version ?? 0) + 1;
  const lifecyclePolicies = new Map(state.lifecyclePolicies).set(name, { ...policy, version, modifiedAtMs: nowMs });
  if (lifecyclePolicies.size > POLICIES_MAX) throw illegalArgument(`there may be [${POLICIES_MAX}] policies at most`);
  return { ...state, lifecyclePolicies };
}

function deletePolicy(state: ClusterState, name: string): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const lifecyclePolicies = new Map(state.lifecyclePolicies);
  if (!lifecyclePolicies.delete(name)) throw policyNotFound(name);
  const users = indicesWithPolicy(state, name).map((index) => index.name);
  if (users.length === 0) return { ...state, lifecyclePolicies };
  throw illegalArgument(`Cannot delete policy [${name}]. It is in use by one or more indices: [${users.join(', ')}]`);
}

function updateIndices(
  state: ClusterState,
  selector: IndexSelector | undefined,
  update: (index: IndexState) => IndexState,
): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  if (selector === undefined || selector.expressions.length === 0) throw validationFailed('index / indices is missing');
  return withIndices(state, resolveIndices(state, selector).map(update));
}

function unmanage(index: IndexState): IndexState {
  const { policy, rolloverAlias, indexingComplete } = lifecycleSettings;
  const removals = new Map([policy, rolloverAlias, indexingComplete].map(({ key }) => [key, null]));
  return { ...withSettings(index, removals), lifecycle: undefined };
}

function retry(index: IndexState): IndexState {
  if (index.lifecycle?.failure !== undefined)
    return { ...index, lifecycle: { ...index.lifecycle, failure: undefined } };
  throw illegalArgument(
    `cannot retry an action for an index [${index.name}] that has not encountered an error when running a Lifecycle Policy`,
  );
}
