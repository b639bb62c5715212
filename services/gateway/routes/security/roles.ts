import type { Route } from '../../route.js';
import { readRefresh, readRole, renderRole } from './role-format.js';

const putRole: Route = {
  endpoints: ['PUT /_security/role/:name', 'POST /_security/role/:name'],
  prepare(restRequest) {
    readRefresh(restRequest.params);
    const request = { name: restRequest.params.path('name'), role: readRole(restRequest.json() ?? {}) };
    return async ({ security }, call) => {
      const { existed } = await security.putRole(request, call);
      return { json: { role: { created: !existed } } };
    };
  },
};

const getRoles: Route = {
  endpoints: ['GET /_security/role', 'GET /_security/role/:name'],
  prepare({ params }) {
    const names = params.list('name') ?? [];
    return async ({ security }, call) => {
      const { roles } = await security.getRoles({ names }, call);
      const json = Object.fromEntries([...roles].map(([name, role]) => [name, renderRole(role)]));
      return { status: roles.size === 0 ? 404 : 200, json };
    };
  },
};

const deleteRole: Route = {
  endpoints: ['DELETE /_security/role/:name'],
  prepare({ params }) {
    readRefresh(params);
    const name = params.path('name');
    return async ({ security }, call) => {
      const { existed } = await security.deleteRole({ name }, call);
      return { status: existed ? 200 : 404, json: { found: existed } };
    };
  },
};

export const roleRoutes = [putRole, getRoles, deleteRole];
