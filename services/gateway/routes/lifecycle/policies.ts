import type { Freshness } from '#proto/v1/indices.js';
import { type LifecyclePhase, LifecyclePolicy, type PolicyDescription } from '#proto/v1/lifecycle.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { formatInstant } from '../../reports/quantities.js';
import type { Params, Route } from '../../route.js';

const putPolicy: Route = {
  endpoints: ['PUT /_ilm/policy/:name'],
  prepare(restRequest) {
    const { params } = restRequest;
    const policy = readPolicy(restRequest.json() ?? {});
    const request = { name: params.path('name'), policy, timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.lifecycle.putPolicy(request, call) });
  },
};

const getPolicies: Route = {
  endpoints: ['GET /_ilm/policy', 'GET /_ilm/policy/:name'],
  prepare({ params }) {
    const request = { names: params.list('name') ?? [], freshness: readLeaderWait(params) };
    return async (backend, call) => {
      const { policies } = await backend.lifecycle.getPolicies(request, call);
      return { json: Object.fromEntries(policies.map((described) => [described.name, renderPolicy(described)])) };
    };
  },
};

const deletePolicy: Route = {
  endpoints: ['DELETE /_ilm/policy/:name'],
  prepare({ params }) {
    const request = { name: params.path('name'), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.lifecycle.deletePolicy(request, call) });
  },
};

export const policyRoutes = [putPolicy, getPolicies, deletePolicy];

/** Elastic's clients offer `timeout` on these reads too, where the only wait is for a leader. */
export function readLeaderWait(params: Params): Freshness {
  const { masterTimeoutMs, ackTimeoutMs } = readChangeTimeouts(params);
  return { local: false, masterTimeoutMs: masterTimeoutMs ?? ackTimeoutMs };
}

function readPolicy(json: JsonObject): LifecyclePolicy {
  const body = new ObjectReader('put_lifecycle_request', json);
  const policy = new ObjectReader('policy', body.value('policy') ?? body.missing('policy'));
  const phases = Object.entries(policy.object('phases') ?? policy.missing('phases'));
  const meta = policy.object('_meta');
  body.finish();
  policy.finish();
  return LifecyclePolicy.create({
    phases: new Map(phases.map(([name, phase]) => [name, readPhase(name, phase)])),
    meta: meta && stringify(meta),
  });
}

function readPhase(name: string, json: Json | undefined): LifecyclePhase {
  const phase = new ObjectReader(name, json);
  const minAge = phase.string('min_age') ?? '';
  const actions = Object.entries(phase.object('actions') ?? {});
  phase.finish();
  return { minAge, actions: new Map(actions.map(([action, options]) => [action, stringify(options)])) };
}

function renderPolicy({ policy = LifecyclePolicy.create(), ...users }: PolicyDescription): object {
  return {
    version: policy.version,
    modified_date: formatInstant(policy.modifiedAtMs),
    policy: {
      phases: Object.fromEntries([...policy.phases].map(([name, phase]) => [name, renderPhase(phase)])),
      _meta: policy.meta === '' ? undefined : parseExact(policy.meta),
    },
    in_use_by: { indices: users.indices, data_streams: users.dataStreams, composable_templates: users.indexTemplates },
  };
}

export function renderPhase({ minAge, actions }: LifecyclePhase): object {
  return {
    min_age: minAge || '0ms',
    actions: Object.fromEntries([...actions].map(([name, options]) => [name, parseExact(options)])),
  };
}
