import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { Settings } from '#shared/settings/setting.js';
import { readChangeTimeouts, readFreshness } from '../../dialect/leader-params.js';
import { readSettingsFormat } from '../../dialect/settings-format.js';
import type { Route } from '../../route.js';

export const putRepository: Route = {
  endpoints: ['PUT /_snapshot/:repository', 'POST /_snapshot/:repository'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('repository', restRequest.json() ?? {});
    const repository = {
      name: params.path('repository'),
      type: body.string('type') ?? '',
      settings: stringify(body.object('settings') ?? {}),
    };
    const skipVerification = [params.boolean('verify'), body.boolean('verify')].includes(false);
    body.finish();
    const request = { repository, skipVerification, timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.snapshots.putRepository(request, call) });
  },
};

export const getRepositories: Route = {
  endpoints: ['GET /_snapshot', 'GET /_snapshot/:repository'],
  prepare({ params }) {
    const request = { names: params.list('repository') ?? [], freshness: readFreshness(params) };
    const format = readSettingsFormat(params);
    return async (backend, call) => {
      const { repositories } = await backend.snapshots.getRepositories(request, call);
      const shown = repositories.map(({ name, type, settings }) => [
        name,
        { type, settings: format(Settings.decode(settings).values) },
      ]);
      return { json: Object.fromEntries(shown) };
    };
  },
};

export const deleteRepositories: Route = {
  endpoints: ['DELETE /_snapshot/:repository'],
  prepare({ params }) {
    const request = { names: params.list('repository') ?? [], timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.snapshots.deleteRepositories(request, call) });
  },
};

export const verifyRepository: Route = {
  endpoints: ['POST /_snapshot/:repository/_verify'],
  prepare({ params }) {
    const request = { repository: params.path('repository'), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => {
      const { nodeNames } = await backend.snapshots.verifyRepository(request, call);
      return { json: { nodes: Object.fromEntries([...nodeNames].map(([id, name]) => [id, { name }])) } };
    };
  },
};

export const cleanupRepository: Route = {
  endpoints: ['POST /_snapshot/:repository/_cleanup'],
  prepare({ params }) {
    const request = { repository: params.path('repository'), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => {
      const { deletedBytes, deletedBlobs } = await backend.snapshots.cleanupRepository(request, call);
      return { json: { results: { deleted_bytes: deletedBytes, deleted_blobs: deletedBlobs } } };
    };
  },
};
