import type { AccountsCommand, StoredApiKey, StoredUser, UserUpdate } from '#proto/internal/accounts.js';
import type { ClusterState } from '#proto/internal/state.js';
import { type ApiKey, Role, User } from '#proto/v1/security.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { userNamed } from '#shared/security/access/accounts.js';
import { withinDefinitionLimit } from './stored-definitions.js';

/** So that no one user can take the room that all definitions share. */
const KEYS_PER_USER_MAX = 1000;

/** No block stands in its way: access can always be taken back. */
export function changeAccounts(state: ClusterState, command: AccountsCommand, nowMs: number): ClusterState {
  const { putUser, updateUser, deleteUser, putRole, deleteRole, putApiKey, deleteApiKeys } = command;
  if (putUser !== undefined) return withinDefinitionLimit(withUser(state, putUser));
  if (updateUser !== undefined) return withUser(state, updated(state, updateUser));
  if (deleteUser !== undefined) {
    return withoutKeys({ ...state, users: without(state.users, deleteUser) }, ({ owner }) => owner === deleteUser);
  }
  if (putRole !== undefined) {
    const roles = new Map(state.roles).set(putRole.name, Role.create(putRole.role));
    return withinDefinitionLimit({ ...state, roles });
  }
  if (deleteRole !== undefined) return { ...state, roles: without(state.roles, deleteRole) };
  if (putApiKey !== undefined) {
    const unexpired = withoutKeys(state, ({ expirationMs = Infinity }) => expirationMs <= nowMs);
    return withinDefinitionLimit(withKey(unexpired, putApiKey));
  }
  const doomed = new Set(deleteApiKeys);
  return withoutKeys(state, ({ id }) => doomed.has(id));
}

function withUser(state: ClusterState, { user = User.create(), password: given }: StoredUser): ClusterState {
  const password = given ?? state.users.get(user.name)?.password;
  if (password === undefined)
    throw validationFailed('password must be specified unless you are updating an existing user');
  return { ...state, users: new Map(state.users).set(user.name, { user, password }) };
}

function updated(state: ClusterState, { name, password, disabled }: UserUpdate): StoredUser {
  const user = state.users.get(name)?.user;
  if (user === undefined) throw validationFailed(`user [${name}] must exist in order to be changed`);
  return { user: { ...user, disabled: disabled ?? user.disabled }, password };
}

function withKey(state: ClusterState, stored: StoredApiKey): ClusterState {
  const { id = '', owner = '' } = stored.key ?? {};
  if (userNamed(state, owner) === undefined) throw validationFailed(`user [${owner}] does not exist`);
  if ([...state.apiKeys.values()].filter(({ key }) => key?.owner === owner).length >= KEYS_PER_USER_MAX) {
    throw illegalArgument(`a user has at most [${KEYS_PER_USER_MAX}] API keys: invalidate some`);
  }
  return { ...state, apiKeys: new Map(state.apiKeys).set(id, stored) };
}

function withoutKeys(state: ClusterState, isDoomed: (key: ApiKey) => boolean): ClusterState {
  return {
    ...state,
    apiKeys: new Map([...state.apiKeys].filter(([, { key }]) => key !== undefined && !isDoomed(key))),
  };
}

function without<Value>(map: Map<string, Value>, key: string): Map<string, Value> {
  const rest = new Map(map);
  rest.delete(key);
  return rest;
}
