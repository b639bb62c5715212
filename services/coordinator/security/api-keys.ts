import type { StoredApiKey } from '#proto/internal/accounts.js';
import type { ClusterState } from '#proto/internal/state.js';
import { ApiKey, type ApiKeyFilter, type CreateApiKeyRequest } from '#proto/v1/security.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Access } from '#shared/security/access/access.js';
import { forbidden } from '#shared/security/access/errors.js';
import { validateRole } from '#shared/security/access/privileges.js';
import { newSecret, quickHash } from '#shared/security/access/secrets.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';

const KEY_BYTES_MAX = 4096;

export function newApiKey(
  { clock, random }: Runtime,
  access: Access,
  { name, lifeMs, limits, metadata }: CreateApiKeyRequest,
): { stored: StoredApiKey; secret: string } {
  // The new key would outlive this one, and escape its limits.
  if (access.apiKey !== undefined) throw forbidden("an API key cannot create another: use its owner's password");
  if (name === '') throw validationFailed('api key name is required');
  if (lifeMs !== undefined && lifeMs <= 0) throw validationFailed('[expiration] must be positive');
  limits.forEach(validateRole);

  const creationMs = clock.now();
  const expirationMs = lifeMs === undefined ? undefined : creationMs + Math.ceil(lifeMs);
  if (!Number.isSafeInteger(expirationMs ?? 0)) throw validationFailed('[expiration] is too far off');
  const key = { id: random.uuid(), name, owner: access.user.name, creationMs, expirationMs, limits, metadata };
  if (ApiKey.encode(key).finish().length > KEY_BYTES_MAX) {
    throw illegalArgument(`an API key, with its roles and metadata, takes at most [${KEY_BYTES_MAX}] bytes`);
  }
  const secret = newSecret();
  return { stored: { key, secret: quickHash(secret) }, secret };
}

export function selectApiKeys(state: ClusterState, access: Access, filter: ApiKeyFilter): ApiKey[] {
  const managesAll = access.has('manage_security');
  const fitsName = wildcardMatcher(filter.name ?? '*');
  const ids = new Set(filter.ids);
  const conditions: ((key: ApiKey) => boolean)[] = [
    ({ id }) => ids.size === 0 || ids.has(id),
    ({ name }) => fitsName(name),
    ({ owner }) => owner === (filter.owner ?? owner),
    ({ owner }) => (managesAll && !filter.own) || owner === access.user.name,
    ({ id }) => managesAll || id === (access.apiKey?.id ?? id),
  ];
  const keys = [...state.apiKeys.values()].flatMap(({ key }) => key ?? []);
  return keys.filter((key) => conditions.every((holds) => holds(key)));
}
