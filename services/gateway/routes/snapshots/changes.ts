// The requests that make, delete and restore snapshots.
import type { IndexSelector } from '#proto/v1/common.js';
import type { CreateSnapshotRequest, RestoreSnapshotRequest } from '#proto/v1/snapshots.js';
import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { readMasterTimeoutMs } from '../../dialect/leader-params.js';
import { renderSnapshot } from '../../reports/snapshot.js';
import type { Params, Route } from '../../route.js';

export const createSnapshot: Route = {
  endpoints: ['PUT /_snapshot/:repository/:snapshot', 'POST /_snapshot/:repository/:snapshot'],
  prepare(restRequest) {
    const body = new ObjectReader('snapshot', restRequest.json() ?? {});
    const request: CreateSnapshotRequest = {
      ...readCommon(restRequest.params, body),
      includeGlobalState: body.boolean('include_global_state'),
      metadata: readJson(body, 'metadata'),
    };
    body.finish();
    return async (backend, call) => {
      const { snapshot } = await backend.snapshots.createSnapshot(request, call);
      return { json: snapshot === undefined ? { accepted: true } : { snapshot: renderSnapshot(snapshot) } };
    };
  },
};

export const restoreSnapshot: Route = {
  endpoints: ['POST /_snapshot/:repository/:snapshot/_restore'],
  prepare(restRequest) {
    const body = new ObjectReader('restore', restRequest.json() ?? {});
    const request: RestoreSnapshotRequest = {
      ...readCommon(restRequest.params, body),
      renamePattern: body.string('rename_pattern'),
      renameReplacement: body.string('rename_replacement'),
      indexSettings: readJson(body, 'index_settings'),
      ignoreIndexSettings: readNames(body, 'ignore_index_settings'),
      includeAliases: body.boolean('include_aliases'),
      includeGlobalState: body.boolean('include_global_state') ?? false,
    };
    body.finish();
    return async (backend, call) => {
      const { indices, shards } = await backend.snapshots.restoreSnapshot(request, call);
      if (shards === undefined) return { json: { accepted: true } };
      const { total, failed, successful } = shards;
      return { json: { snapshot: { snapshot: request.snapshot, indices, shards: { total, failed, successful } } } };
    };
  },
};

export const cloneSnapshot: Route = {
  endpoints: ['PUT /_snapshot/:repository/:snapshot/_clone/:target'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('clone', restRequest.json() ?? {});
    const request = {
      repository: params.path('repository'),
      source: params.path('snapshot'),
      target: params.path('target'),
      indices: readSelector(body),
      masterTimeoutMs: readMasterTimeoutMs(params),
    };
    body.finish();
    return async (backend, call) => ({ json: await backend.snapshots.cloneSnapshot(request, call) });
  },
};

export const deleteSnapshots: Route = {
  endpoints: ['DELETE /_snapshot/:repository/:snapshot'],
  prepare({ params }) {
    const request = {
      repository: params.path('repository'),
      snapshots: params.list('snapshot') ?? [],
      waitForCompletion: params.boolean('wait_for_completion'),
      masterTimeoutMs: readMasterTimeoutMs(params),
    };
    return async (backend, call) => ({ json: await backend.snapshots.deleteSnapshots(request, call) });
  },
};

type Common = Omit<CreateSnapshotRequest, 'includeGlobalState' | 'metadata'>;

function readCommon(params: Params, body: ObjectReader): Common {
  const feature = readNames(body, 'feature_states').find((name) => name.toLowerCase() !== 'none');
  if (feature !== undefined) throw illegalArgument(`[feature_states] has [${feature}], but no feature keeps a state`);
  return {
    repository: params.path('repository'),
    snapshot: params.path('snapshot'),
    indices: readSelector(body),
    partial: body.boolean('partial') ?? false,
    waitForCompletion: params.boolean('wait_for_completion') ?? false,
    masterTimeoutMs: readMasterTimeoutMs(params),
  };
}

function readSelector(body: ObjectReader): IndexSelector {
  const expressions = readNames(body, 'indices');
  return {
    // A list that starts with an exclusion excludes from everything.
    expressions: expressions[0]?.startsWith('-') ? ['*', ...expressions] : expressions,
    ignoreUnavailable: body.boolean('ignore_unavailable'),
    allowNoIndices: body.boolean('allow_no_indices'),
    expandWildcards: readNames(body, 'expand_wildcards'),
  };
}

/** A list, or one string with commas. */
function readNames(body: ObjectReader, key: string): string[] {
  const names = (body.strings(key) ?? []).flatMap((text) => text.split(','));
  return names.map((name) => name.trim()).filter((name) => name !== '');
}

function readJson(body: ObjectReader, key: string): string {
  const object = body.object(key);
  return object === undefined ? '' : stringify(object);
}
