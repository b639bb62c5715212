import { User } from '#proto/v1/security.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { RestRequest, Route } from '../../route.js';
import { readMetadata, readRefresh, renderMetadata } from './role-format.js';

const authenticate: Route = {
  endpoints: ['GET /_security/_authenticate'],
  prepare: () => async (backend, call) => {
    const { user = User.create(), apiKey } = await backend.security.authenticate({}, call);
    const name = apiKey === undefined ? 'native' : '_es_api_key';
    const json = {
      ...renderUser(user),
      authentication_realm: { name, type: name },
      lookup_realm: { name, type: name },
      authentication_type: apiKey === undefined ? 'realm' : 'api_key',
      api_key: apiKey && { id: apiKey.id, name: apiKey.name },
    };
    return { json };
  },
};

const putUser: Route = {
  endpoints: ['PUT /_security/user/:name', 'POST /_security/user/:name'],
  prepare(restRequest) {
    readRefresh(restRequest.params);
    const name = restRequest.params.path('name');
    const body = readSecretBody(restRequest);
    if ((body.string('username') ?? name) !== name)
      throw illegalArgument('[username] differs from the one in the path');
    const user = {
      name,
      roles: body.strings('roles') ?? body.missing('roles'),
      disabled: body.boolean('enabled') === false,
      fullName: body.string('full_name'),
      email: body.string('email'),
      metadata: readMetadata(body),
    };
    const password = body.string('password');
    body.finish();
    return async ({ security }, call) => {
      const { existed } = await security.putUser({ user, password }, call);
      return { json: { created: !existed } };
    };
  },
};

const changePassword: Route = {
  endpoints: [
    'PUT /_security/user/:name/_password',
    'POST /_security/user/:name/_password',
    'PUT /_security/user/_password',
    'POST /_security/user/_password',
  ],
  prepare(restRequest) {
    readRefresh(restRequest.params);
    const body = readSecretBody(restRequest);
    const request = { name: restRequest.params.string('name'), password: body.string('password') };
    body.finish();
    if (request.password === undefined) body.missing('password');
    return async ({ security }, call) => {
      await security.updateUser(request, call);
      return { json: {} };
    };
  },
};

function switchUser(action: '_enable' | '_disable'): Route {
  return {
    endpoints: [`PUT /_security/user/:name/${action}`, `POST /_security/user/:name/${action}`],
    prepare({ params }) {
      readRefresh(params);
      const request = { name: params.path('name'), disabled: action === '_disable' };
      return async ({ security }, call) => {
        await security.updateUser(request, call);
        return { json: {} };
      };
    },
  };
}

const getUsers: Route = {
  endpoints: ['GET /_security/user', 'GET /_security/user/:name'],
  prepare({ params }) {
    const names = params.list('name') ?? [];
    return async ({ security }, call) => {
      const { users } = await security.getUsers({ names }, call);
      const json = Object.fromEntries(users.map((user) => [user.name, renderUser(user)]));
      return { status: users.length === 0 ? 404 : 200, json };
    };
  },
};

const deleteUser: Route = {
  endpoints: ['DELETE /_security/user/:name'],
  prepare({ params }) {
    readRefresh(params);
    const name = params.path('name');
    return async ({ security }, call) => {
      const { existed } = await security.deleteUser({ name }, call);
      return { status: existed ? 200 : 404, json: { found: existed } };
    };
  },
};

/** A parser's complaint quotes the text around the fault, which here may be a password. */
function readSecretBody(request: RestRequest): ObjectReader {
  try {
    return new ObjectReader('user', request.json() ?? {});
  } catch (error) {
    if (!(error instanceof PleiadError) || error.status !== 400) throw error;
    throw new PleiadError(400, error.type, 'the body is not a JSON object');
  }
}

function renderUser({ name, roles, fullName, email, metadata, disabled }: User): object {
  const contact = { full_name: fullName ?? null, email: email ?? null };
  return { username: name, roles, ...contact, metadata: renderMetadata(metadata), enabled: !disabled };
}

export const userRoutes = [
  authenticate,
  putUser,
  changePassword,
  switchUser('_enable'),
  switchUser('_disable'),
  getUsers,
  deleteUser,
];
