// The users and roles of a cluster: those in its state, and those that are built in.
import type { Identity } from '#proto/internal/link.js';
import type { ClusterState } from '#proto/internal/state.js';
import { Role, User } from '#proto/v1/security.js';

/** Its password is a setting of each node, so that there is a way in before the first user, and after the last. */
export const ADMINISTRATOR = User.create({ name: 'elastic', roles: ['superuser'] });

export const BUILT_IN_ROLES: ReadonlyMap<string, Role> = new Map([
  ['superuser', Role.create({ cluster: ['all'], indices: [{ names: ['*'], privileges: ['all'] }] })],
]);

/** The cluster itself, at work of its own. Nobody can log in as it. */
export const SYSTEM: Identity = { user: '_system' };

const BUILT_IN_USERS = new Map([
  [ADMINISTRATOR.name, ADMINISTRATOR],
  [SYSTEM.user, { ...ADMINISTRATOR, name: SYSTEM.user }],
]);

export function isBuiltInUser(name: string): boolean {
  return BUILT_IN_USERS.has(name);
}

export function userNamed(state: ClusterState, name: string): User | undefined {
  return BUILT_IN_USERS.get(name) ?? state.users.get(name)?.user;
}

export function roleNamed(state: ClusterState, name: string): Role | undefined {
  return BUILT_IN_ROLES.get(name) ?? state.roles.get(name);
}
