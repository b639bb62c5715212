import { ApiKey } from '#proto/v1/security.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseDurationMs } from '#shared/settings/units.js';
import type { Route } from '../../route.js';
import { readMetadata, readRefresh, readRole, renderMetadata, renderRole } from './role-format.js';

const createApiKey: Route = {
  endpoints: ['PUT /_security/api_key', 'POST /_security/api_key'],
  prepare(restRequest) {
    readRefresh(restRequest.params);
    const body = new ObjectReader('api key', restRequest.json() ?? {});
    const life = body.string('expiration');
    const request = {
      name: body.string('name') ?? '',
      lifeMs: life === undefined ? undefined : parseDurationMs(life, 'expiration'),
      limits: new Map(
        Object.entries(body.object('role_descriptors') ?? {}).map(([name, role]) => [name, readRole(role)]),
      ),
      metadata: readMetadata(body),
    };
    body.finish();
    return async ({ security }, call) => {
      const { key: { id, name, expirationMs } = ApiKey.create(), secret } = await security.createApiKey(request, call);
      const encoded = Buffer.from(`${id}:${secret}`).toString('base64');
      return { json: { id, name, expiration: expirationMs, api_key: secret, encoded } };
    };
  },
};

const getApiKeys: Route = {
  endpoints: ['GET /_security/api_key'],
  prepare({ params }) {
    const own = params.boolean('owner') ?? false;
    const filter = { ids: params.list('id') ?? [], name: params.string('name'), owner: params.string('username'), own };
    return async ({ security }, call) => {
      const { keys } = await security.getApiKeys(filter, call);
      return { json: { api_keys: keys.map(renderKey) } };
    };
  },
};

const invalidateApiKeys: Route = {
  endpoints: ['DELETE /_security/api_key'],
  prepare(restRequest) {
    const body = new ObjectReader('api key', restRequest.json() ?? {});
    const filter = {
      ids: [...(body.strings('ids') ?? []), ...(body.strings('id') ?? [])],
      name: body.string('name'),
      owner: body.string('username'),
      own: body.boolean('owner') ?? false,
    };
    body.finish();
    return async ({ security }, call) => {
      const { keys } = await security.invalidateApiKeys(filter, call);
      const ids = keys.map(({ id }) => id);
      return { json: { invalidated_api_keys: ids, previously_invalidated_api_keys: [], error_count: 0 } };
    };
  },
};

function renderKey({ id, name, owner, creationMs, expirationMs, limits, metadata }: ApiKey): object {
  return {
    id,
    name,
    creation: creationMs,
    expiration: expirationMs,
    invalidated: false,
    username: owner,
    realm: 'native',
    metadata: renderMetadata(metadata),
    role_descriptors: Object.fromEntries([...limits].map(([roleName, role]) => [roleName, renderRole(role)])),
  };
}

export const apiKeyRoutes = [createApiKey, getApiKeys, invalidateApiKeys];
