import type { IndexGrant, Role } from '#proto/v1/security.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Params } from '../../route.js';

export function readRole(json: Json | undefined): Role {
  const body = new ObjectReader('role', json);
  // Tools send these empty.
  for (const key of ['run_as', 'applications']) {
    if (body.list(key).length > 0) throw illegalArgument(`[${key}] is not supported in a role`);
  }
  const role = {
    cluster: body.strings('cluster') ?? [],
    // Elastic's examples of API keys say `index`.
    indices: [...body.list('indices'), ...body.list('index')].map(readGrant),
    description: body.string('description'),
    metadata: readMetadata(body),
  };
  body.finish();
  return role;
}

function readGrant(json: Json): IndexGrant {
  const body = new ObjectReader('indices', json);
  const grant = { names: body.strings('names') ?? [], privileges: body.strings('privileges') ?? [] };
  // No index is restricted, so it holds either way.
  body.boolean('allow_restricted_indices');
  body.finish();
  return grant;
}

export function renderRole({ cluster, indices, description, metadata }: Role): object {
  return { cluster, indices, applications: [], run_as: [], description, metadata: renderMetadata(metadata) };
}

export function readMetadata(body: ObjectReader): string {
  const metadata = body.object('metadata');
  return metadata === undefined ? '' : stringify(metadata);
}

export function renderMetadata(metadata: string): Json {
  return metadata === '' ? {} : parseExact(metadata);
}

/** A change to an account is in force when it is answered, which is all that any `refresh` asks. */
export function readRefresh(params: Params): void {
  params.choice('refresh', ['', 'true', 'false', 'wait_for']);
}
