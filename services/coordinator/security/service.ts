import { AccountsCommand, type SecretHash } from '#proto/internal/accounts.js';
import type { ClusterState } from '#proto/internal/state.js';
import { type AccountChange, Role, type SecurityServiceDefinition, User } from '#proto/v1/security.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { Call, Service } from '#shared/rpc/service.js';
import type { Access } from '#shared/security/access/access.js';
import { ADMINISTRATOR, BUILT_IN_ROLES, isBuiltInUser } from '#shared/security/access/accounts.js';
import { validateRole } from '#shared/security/access/privileges.js';
import { hashPassword } from '#shared/security/access/secrets.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { newApiKey, selectApiKeys } from './api-keys.js';

const NAME = /^(?![_ ])[ -~]{1,256}(?<! )$/;
const PASSWORD_CHARS_MIN = 6;

export function createSecurityService(context: CoordinatorContext): Service<typeof SecurityServiceDefinition> {
  const accounts = async (call: Call | undefined): Promise<ClusterState> => {
    accessIn(call);
    return freshState(context, undefined);
  };
  const apply = (command: Partial<AccountsCommand>): Promise<unknown> =>
    commit(context, undefined, (master) => master.changeAccounts({ ...AccountsCommand.create(), ...command }));
  const change = async (
    kind: 'users' | 'roles',
    name: string,
    call: Call | undefined,
    command: Partial<AccountsCommand>,
  ): Promise<AccountChange> => {
    checkName(kind, name);
    const existed = (await accounts(call))[kind].has(name);
    await apply(command);
    return { existed };
  };

  return {
    authenticate: async (_request, call) => ({ user: accessIn(call).user, apiKey: accessIn(call).apiKey }),

    putUser: async ({ user = User.create(), password }, call) =>
      change('users', user.name, call, { putUser: { user, password: await hashIfGiven(password) } }),
    async updateUser({ name: named, password, disabled }, call) {
      const name = named ?? accessIn(call).user.name;
      return change('users', name, call, { updateUser: { name, password: await hashIfGiven(password), disabled } });
    },
    deleteUser: ({ name }, call) => change('users', name, call, { deleteUser: name }),
    async getUsers({ names }, call) {
      const stored = [...(await accounts(call)).users.values()].flatMap(({ user }) => user ?? []);
      return { users: [ADMINISTRATOR, ...stored].filter(({ name }) => isAmong(names, name)) };
    },

    async putRole({ name, role = Role.create() }, call) {
      validateRole(role);
      return change('roles', name, call, { putRole: { name, role } });
    },
    deleteRole: ({ name }, call) => change('roles', name, call, { deleteRole: name }),
    async getRoles({ names }, call) {
      const roles = [...BUILT_IN_ROLES, ...(await accounts(call)).roles];
      return { roles: new Map(roles.filter(([name]) => isAmong(names, name))) };
    },

    async createApiKey(request, call) {
      const { stored, secret } = newApiKey(context.runtime, accessIn(call), request);
      await apply({ putApiKey: stored });
      return { key: stored.key, secret };
    },
    getApiKeys: async (filter, call) => ({ keys: selectApiKeys(await accounts(call), accessIn(call), filter) }),
    async invalidateApiKeys(filter, call) {
      if (filter.ids.length === 0 && !filter.name && !filter.owner && !filter.own) {
        throw validationFailed('one of [ids], [name], [username] and [owner] must be specified');
      }
      const keys = selectApiKeys(await accounts(call), accessIn(call), filter);
      await apply({ deleteApiKeys: keys.map(({ id }) => id) });
      return { keys };
    },
  };
}

/** Accounts that nothing enforces would only seem to protect. */
function accessIn(call: Call | undefined): Access {
  if (call?.access !== undefined) return call.access;
  throw illegalArgument('authentication is off: set [security.password] to turn it on');
}

function checkName(kind: 'users' | 'roles', name: string): void {
  if (kind === 'users' ? isBuiltInUser(name) : BUILT_IN_ROLES.has(name)) {
    const hint = name === ADMINISTRATOR.name ? ': its password is the setting [security.password]' : '';
    throw validationFailed(`[${name}] is reserved and may not be changed${hint}`);
  }
  if (!NAME.test(name) || /[:,]/.test(name)) {
    throw validationFailed(
      `[${name}] must be 1 to 256 printable ASCII characters but ':' and ',', with no '_' first and no space at an end`,
    );
  }
}

async function hashIfGiven(password: string | undefined): Promise<SecretHash | undefined> {
  if (password === undefined) return undefined;
  if (password.length >= PASSWORD_CHARS_MIN) return hashPassword(password);
  throw validationFailed(`passwords must be at least [${PASSWORD_CHARS_MIN}] characters long`);
}

function isAmong(names: readonly string[], name: string): boolean {
  return names.length === 0 || names.includes(name);
}
