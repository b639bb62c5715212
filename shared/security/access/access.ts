import { createHash } from 'node:crypto';
import type { Identity } from '#proto/internal/link.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { NameScope } from '#proto/v1/common.js';
import type { ApiKey, Role, User } from '#proto/v1/security.js';
import { scopeMatcher } from '../../cluster/names/name-scope.js';
import type { PleiadError } from '../../errors/error.js';
import { roleNamed, userNamed } from './accounts.js';
import { forbidden, unauthenticated } from './errors.js';
import { CLUSTER_PRIVILEGES, type ClusterRight, INDEX_PRIVILEGES, type IndexRight } from './privileges.js';

/** What a caller may do. It judges names, not indices: a right on an alias holds for what is done through the alias. */
export class Access {
  /** A right has to come from some role of each: the user's, and the limits of their key. */
  private readonly roleSets: readonly (readonly Role[])[];

  constructor(
    private readonly view: { readonly state: ClusterState },
    readonly user: User,
    readonly apiKey: ApiKey | undefined,
  ) {
    const roles = user.roles.flatMap((name) => roleNamed(view.state, name) ?? []);
    this.roleSets = apiKey?.limits.size ? [roles, [...apiKey.limits.values()]] : [roles];
  }

  has(right: ClusterRight): boolean {
    const grants = (privilege: string): boolean => CLUSTER_PRIVILEGES.get(privilege)?.includes(right) === true;
    return this.roleSets.every((roles) => roles.some(({ cluster }) => cluster.some(grants)));
  }

  require(right: ClusterRight): void {
    if (!this.has(right))
      throw forbidden(`action is unauthorized for ${this.who}: it needs the cluster privilege [${right}]`);
  }

  /** Undefined if the right holds for every name. */
  scopeOf(right: IndexRight): NameScope | undefined {
    const grants = (privilege: string): boolean => INDEX_PRIVILEGES.get(privilege)?.includes(right) === true;
    const sets = this.roleSets
      .map((roles) => roles.flatMap(({ indices }) => indices).filter(({ privileges }) => privileges.some(grants)))
      .map((granted) => ({ patterns: granted.flatMap(({ names }) => names) }))
      .filter(({ patterns }) => !patterns.includes('*'));
    return sets.length === 0 ? undefined : { sets };
  }

  /** A test for many names. */
  allowing(right: IndexRight): (name: string) => boolean {
    return scopeMatcher(this.view.state, this.scopeOf(right));
  }

  requireOn(right: IndexRight, names: readonly string[]): void {
    const allows = this.allowing(right);
    const denied = names.find((name) => !allows(name));
    if (denied !== undefined) throw this.denial(right, denied);
  }

  denial(right: IndexRight, name: string): PleiadError {
    const needed = right === 'refresh' ? '[write] or [manage]' : `[${right}]`;
    return forbidden(
      `action is unauthorized for ${this.who} on indices [${name}]: it needs the index privilege ${needed}`,
    );
  }

  /** Marks scrolls and points in time. It changes with what the caller may read, so that none outlasts a right. */
  get ownerMark(): string {
    const owner = JSON.stringify([this.user.name, this.apiKey?.id, this.scopeOf('read')]);
    return `${createHash('sha256').update(owner).digest('base64url').slice(0, 22)}:`;
  }

  private get who(): string {
    return `${this.apiKey === undefined ? '' : `API key id [${this.apiKey.id}] of `}user [${this.user.name}]`;
  }
}

/** Asked at each step of a long task, which so ends when its user or key does. */
export function accessOf(view: { readonly state: ClusterState }, { user: name, apiKeyId }: Identity): Access {
  const user = userNamed(view.state, name);
  const apiKey = apiKeyId === undefined ? undefined : view.state.apiKeys.get(apiKeyId)?.key;
  if (user === undefined || user.disabled) throw unauthenticated(`unable to authenticate user [${name}]`);
  if (apiKeyId !== undefined && apiKey === undefined) throw unauthenticated('unable to authenticate the API key');
  return new Access(view, user, apiKey);
}
