// Roles are written in privileges, which have Elasticsearch's names. Each stands for some rights, which the code checks.
import type { Role } from '#proto/v1/security.js';
import { illegalArgument, validationFailed } from '../../errors/common.js';

const INDEX_RIGHTS = ['view_index_metadata', 'read', 'write', 'refresh', 'manage'] as const;
const MANAGING = ['monitor', 'manage_index_templates', 'manage_pipeline', 'manage_ilm', 'manage'] as const;

export type IndexRight = (typeof INDEX_RIGHTS)[number];
export type ClusterRight = (typeof MANAGING)[number] | 'manage_own_api_key' | 'manage_security';

export const INDEX_PRIVILEGES: ReadonlyMap<string, readonly IndexRight[]> = new Map<string, readonly IndexRight[]>([
  ['view_index_metadata', ['view_index_metadata']],
  ['monitor', ['view_index_metadata']],
  ['read', ['view_index_metadata', 'read']],
  ['write', ['view_index_metadata', 'write', 'refresh']],
  ['manage', ['view_index_metadata', 'manage', 'refresh']],
  ['admin', INDEX_RIGHTS],
  ['all', INDEX_RIGHTS],
]);

export const CLUSTER_PRIVILEGES: ReadonlyMap<string, readonly ClusterRight[]> = new Map<
  string,
  readonly ClusterRight[]
>([
  ['monitor', ['monitor']],
  ['manage_index_templates', ['manage_index_templates']],
  ['manage_pipeline', ['manage_pipeline']],
  ['manage_ilm', ['manage_ilm']],
  ['manage', MANAGING],
  ['manage_own_api_key', ['manage_own_api_key']],
  ['manage_security', ['manage_own_api_key', 'manage_security']],
  ['all', [...MANAGING, 'manage_own_api_key', 'manage_security']],
]);

const PATTERNS_MAX = 1000;

export function validateRole({ cluster, indices }: Role): void {
  for (const privilege of cluster) checkKnown('cluster', privilege, CLUSTER_PRIVILEGES);
  for (const { names, privileges } of indices) {
    if (names.length === 0 || privileges.length === 0) throw validationFailed('a grant needs [names] and [privileges]');
    for (const privilege of privileges) checkKnown('index', privilege, INDEX_PRIVILEGES);
    const odd = names.find((name) => /^$|^[/<-]|[?,]/.test(name));
    if (odd !== undefined)
      throw illegalArgument(`[${odd}] is not supported in a role: give a name, in which * is any text`);
  }
  if (indices.flatMap(({ names }) => names).length > PATTERNS_MAX) {
    throw illegalArgument(`a role has at most [${PATTERNS_MAX}] index patterns`);
  }
}

function checkKnown(kind: string, privilege: string, known: ReadonlyMap<string, unknown>): void {
  if (known.has(privilege)) return;
  throw illegalArgument(
    `unknown ${kind} privilege [${privilege}]: the supported ones are [${[...known.keys()].join(', ')}]`,
  );
}
