import type { Destination, RemoteSource } from '#proto/v1/reindex.js';
import { SearchRequest } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { parseRemoteHost } from '#shared/rpc/remote-host.js';
import { parseDurationMs } from '#shared/settings/units.js';
import { decodeObject, required } from '../../http/body.js';
import type { Params, Route } from '../../route.js';
import { parseVersionType } from '../documents/write-request.js';
import { readOptions, readScript, withSearch } from './options.js';
import { replyOf } from './reply.js';

export const reindex: Route = {
  endpoints: ['POST /_reindex'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('reindex', decodeObject(required(restRequest.bytes()), parseExact) ?? {});
    const source = new ObjectReader('source', body.object('source') ?? {});
    const remote = source.object('remote');
    const request = {
      options: withSearch(readOptions(params, body, body.string('size')), readSearch(source), params),
      destination: readDestination(body.object('dest') ?? {}, params),
      script: readScript(body),
      remote: remote && readRemote(remote),
    };
    body.finish();
    return async (backend, call) => replyOf(await backend.reindex.reindex(request, call));
  },
};

function readSearch(source: ObjectReader): SearchRequest {
  const expressions = source.strings('index')?.flatMap((names) => names.split(','));
  const body = Object.fromEntries(source.remainingKeys().map((key) => [key, source.value(key)]));
  return SearchRequest.create({ indices: { expressions }, body: stringify(body) });
}

function readDestination(json: JsonObject, params: Params): Destination {
  const dest = new ObjectReader('dest', json);
  const destination = {
    index: dest.string('index') ?? '',
    createOnly: dest.choice('op_type', ['index', 'create']) === 'create',
    versionType: parseVersionType(dest.string('version_type')),
    routing: dest.string('routing'),
    pipeline: dest.string('pipeline'),
    requireAlias: params.boolean('require_alias') ?? false,
  };
  dest.finish();
  return destination;
}

function readRemote(json: JsonObject): RemoteSource {
  const reader = new ObjectReader('remote', json);
  const headers = new ObjectReader('headers', reader.object('headers') ?? {});
  const durationMs = (key: string): number | undefined => {
    const text = reader.string(key);
    return text === undefined ? undefined : Math.ceil(parseDurationMs(text, key));
  };
  const remote = {
    host: reader.string('host') ?? reader.missing('host'),
    username: reader.string('username'),
    password: reader.string('password'),
    headers: new Map(headers.remainingKeys().map((name) => [name, headers.string(name) ?? headers.missing(name)])),
    connectTimeoutMs: durationMs('connect_timeout'),
    socketTimeoutMs: durationMs('socket_timeout'),
  };
  parseRemoteHost(remote.host);
  const unknown = reader.remainingKeys();
  if (unknown.length > 0) throw illegalArgument(`Unsupported fields in [remote]: [${unknown.join(',')}]`);
  return remote;
}
